"""Settings, URLs and the `jobmill` command."""
