"""The pages, in one package for each section of the sidebar."""
