"""Measurements of Jobmill beside its peers, and under faults."""
