"""Durable tasks. PostgreSQL holds them, and a broker only wakes the workers."""

from scheduler import aliases  # noqa: F401 (importing it installs them)
