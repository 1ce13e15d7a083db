"""Measures Jobmill beside its peers, on the same servers and input."""
