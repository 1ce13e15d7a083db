"""A database filled with made-up listings."""
