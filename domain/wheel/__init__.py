"""Burning Wheel, and the conflicts that are played under it."""
