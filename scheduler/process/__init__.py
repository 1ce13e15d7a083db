"""What every Jobmill process shares: supervision, logs and console output."""
