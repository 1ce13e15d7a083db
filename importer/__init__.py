"""Listings in from feeds, files out to an API, and copies of both in MongoDB."""
