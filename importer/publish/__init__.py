"""The ways in which listings leave Jobmill."""
