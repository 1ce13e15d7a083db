"""The recruiting parts of the HR suites that large employers use."""
