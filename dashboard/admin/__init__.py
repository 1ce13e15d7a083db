"""The admin site. Only the web server imports it."""
