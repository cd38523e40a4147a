"""Pools of six-sided dice: building them, rolling them, reading them, and their odds."""
