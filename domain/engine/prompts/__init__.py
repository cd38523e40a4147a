"""The decisions that play waits for, and asking in the middle of a command or step."""
