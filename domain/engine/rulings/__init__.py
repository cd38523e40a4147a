"""Disputes, rewinds and erasure."""
