"""What happens in Burning Wheel: in any of its conflicts, and in `fight.py` in a Fight! alone."""
