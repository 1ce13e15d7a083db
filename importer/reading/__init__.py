"""From an address to items. Nothing here uses the database."""
