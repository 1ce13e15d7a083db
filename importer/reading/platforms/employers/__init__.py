"""The platforms on which employers keep their own boards."""
