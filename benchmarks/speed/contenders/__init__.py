"""Each module is one contender, run in processes of its own on the servers that the environment names."""
