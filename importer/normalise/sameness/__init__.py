"""The forms in which companies, titles and links are compared between feeds.

A listing stores the keys made here. A change to them needs a new `importer.listings.derivation.VERSION`.
"""
