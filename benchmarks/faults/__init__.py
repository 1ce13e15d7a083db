"""Breaks real workers and servers, and counts what it cost. `python -m benchmarks.faults` runs it."""
