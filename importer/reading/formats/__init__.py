"""One module for each kind of document that many publishers use."""
