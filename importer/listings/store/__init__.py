"""Every write to listings and copies."""
