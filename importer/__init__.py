"""Listings in from feeds, files out to an API, and copies of both in MongoDB."""

from scheduler import aliases  # noqa: F401 (importing it installs them)
