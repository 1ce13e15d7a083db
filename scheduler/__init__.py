"""Durable tasks: PostgreSQL is the truth, and Redis carries hints."""
