"""Companies. Any spelling names its company. `directory` reads them, and `operations` changes them."""
