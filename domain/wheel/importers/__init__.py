"""Characters from other tools for Burning Wheel."""
