"""The tasks' table: its SQL, states, outcomes and counts."""
