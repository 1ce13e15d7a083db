"""The `where` language: `grammar` parses it with luqum, and `compiler` makes a condition of that."""
