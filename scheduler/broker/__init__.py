"""The Dramatiq broker, and the ways in which it wakes a worker."""
