"""Builds the files in `../data`. Jobmill never runs this: see "Rebuilding the index" in docs/fields.md."""
