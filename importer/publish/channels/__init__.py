"""Channels: named selections of listings, each job once, that are served as files and pushed to targets."""
