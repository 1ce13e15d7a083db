"""The steps of an import that write to the database."""
