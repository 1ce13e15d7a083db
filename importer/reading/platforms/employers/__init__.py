"""The hiring platforms that publish an API or a feed of each employer's open jobs."""
