"""Commands that save a log, retell it and check it."""
