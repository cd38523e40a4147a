"""Commands that look up the rules of Burning Wheel."""
