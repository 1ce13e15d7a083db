"""The files that a channel serves. `catalogue` lists them, and each format has a module that only makes text."""
