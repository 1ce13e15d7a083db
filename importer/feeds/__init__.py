"""Feeds, their health and their import logs. `refresh.py` runs one import."""
