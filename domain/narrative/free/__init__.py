"""Rolls that no prompt calls for. Nobody waits for them, so their symbols are spent whenever their owners like."""
