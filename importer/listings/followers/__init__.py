"""Followers: the parts of Jobmill that act on each change to a listing, after the import that made it."""
