"""The kinds of record that a manifest holds, one module each."""
