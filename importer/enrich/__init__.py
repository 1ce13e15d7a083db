"""Companies, groups of duplicates and shared rules. They follow the changes of listings."""
