"""Ways of publishing jobs that any site can use."""
