"""XML, JSON and CSV, read as streams."""
