"""Jobmill on one machine: the embedded servers, `up` and `down`."""
