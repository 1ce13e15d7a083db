"""Listings, the copies that they are derived from, and the sequence of their changes."""
