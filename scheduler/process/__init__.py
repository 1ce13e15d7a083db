"""What every Jobmill process shares: its actors, supervision, logs and console output."""
