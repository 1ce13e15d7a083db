"""The tests that a listing can pass. Filters and `where` are both translated into these."""
