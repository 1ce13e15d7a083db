"""Making a request, and reading its answer."""
