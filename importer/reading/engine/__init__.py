"""Makes the requests of one read: the list's pages, then the details, at a polite pace."""
