"""Programs for those who work on Tiltyard. None of them is installed."""
