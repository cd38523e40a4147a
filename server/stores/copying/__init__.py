"""Copies one store into another, for backups and moves."""
