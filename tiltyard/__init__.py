"""Tiltyard referees tabletop encounters, and keeps a log that proves what happened."""

__version__ = "0.2.0"
