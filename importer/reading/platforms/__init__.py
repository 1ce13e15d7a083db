"""One module for each service that has addresses and requests of its own."""
