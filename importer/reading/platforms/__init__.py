"""One declaration for each service that has addresses and requests of its own.

`declaration.py` says what a declaration holds, and `registry.py` finds one by its name or by an address.
"""
