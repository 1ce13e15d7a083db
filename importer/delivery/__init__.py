"""Sends JSON files and events to any number of APIs, each at a pace that it can bear."""
