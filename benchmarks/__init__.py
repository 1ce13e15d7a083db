"""Measurements of Jobmill beside its peers, and under faults."""

from scheduler import aliases  # noqa: F401 (importing it installs them)
