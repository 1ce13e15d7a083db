"""Durable tasks: PostgreSQL is the truth, and Redis carries hints."""

from scheduler import aliases  # noqa: F401 (importing it installs them)
