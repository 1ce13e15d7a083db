"""Full-text search over listings."""
