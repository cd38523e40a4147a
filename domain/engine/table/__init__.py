"""The commands that run a table: seats, answers, leaves, and the start and end of play."""
