"""What leaves Jobmill for other systems."""
