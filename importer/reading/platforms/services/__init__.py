"""Job boards and search services."""
