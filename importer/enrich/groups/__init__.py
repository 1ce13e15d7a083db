"""Groups: the listings of different feeds that advertise one opening. Start reading at `following`.

A match is a pure function of two listings, and the groups are a pure function of the matches and of the
operators' decisions. So the order of imports has no effect on them.
"""
