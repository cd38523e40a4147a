"""Rolls that no prompt calls for. Nobody waits for them, so artha is spent after the result is told."""
