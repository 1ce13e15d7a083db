"""Copies of listings, import logs and deliveries in MongoDB. PostgreSQL is the truth."""
