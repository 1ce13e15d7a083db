"""Serves each channel's files under /channels/NAME/."""
