"""Choosing listings: by words, by filters and by the `where` language. Start reading at `selection`."""
