"""The structured encounter: narrative dice, side slots and one enforced turn."""
