"""Adding, changing and removing targets."""
