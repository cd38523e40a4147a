"""An encounter's log in the store: folding it into states, adding to it, and starting a new one.

Only this package and `rooms/room.py` hold a state. The rest of the server is given projections of it.
"""
