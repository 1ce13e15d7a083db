"""Sends the JSON files of a folder to an API, at a pace that it can bear."""
