"""What happens in a structured encounter: combat, driving, a debate or any scene with a turn order."""
