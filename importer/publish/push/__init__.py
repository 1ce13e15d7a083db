"""Pushes a channel's listings to a target, as events.

An entry says what a target has been told of one listing, and which event is due. `comparing` keeps the entries
true. An event's body is made only at its turn, in `preparing`, so every change until then folds into it.
"""
