"""The files that wait, and where they go afterwards."""
