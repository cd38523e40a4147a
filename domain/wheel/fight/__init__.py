"""Burning Wheel's Fight!. `ruleset.py` hands it to the table."""
