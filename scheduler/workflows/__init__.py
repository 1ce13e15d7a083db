"""Pipelines, groups and callbacks. What follows a task is stored in the transaction that ends it."""
