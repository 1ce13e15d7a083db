"""The one HTTP client: the address filter, deadlines, limits and secrets."""
