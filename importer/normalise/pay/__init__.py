"""Pay: amounts, currencies and periods."""
