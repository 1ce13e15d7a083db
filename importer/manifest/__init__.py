"""Feeds, rules and channels as one file: `feeds export` and `feeds apply`."""
