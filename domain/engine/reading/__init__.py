"""Reads what a person typed, in a command or a file, into typed values."""
