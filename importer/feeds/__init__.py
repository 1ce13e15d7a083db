"""From a feed to listings: fetch, read the format, normalise, store."""
