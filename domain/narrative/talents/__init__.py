"""Talents and weapon qualities, as triggers that act at the stages of an attack."""
