"""The listings: finding, reading, hiding and correcting them."""
