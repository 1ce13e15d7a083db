"""The mapping editor: a list for each field, filled from a sample item."""
