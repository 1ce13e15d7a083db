"""The faults. The tests run them small, and `make faults` runs them at full size."""
