"""Functions of the first release that Jobmill no longer calls. `scheduler.aliases` keeps their old names."""
