"""What users give in order to add feeds: lists of addresses, and settings as the API and files hold them."""
