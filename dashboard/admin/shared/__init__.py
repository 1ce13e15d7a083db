"""The mechanisms that every page is built from. None of them knows a feed, a listing or a file."""
