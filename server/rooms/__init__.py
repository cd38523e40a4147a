"""The encounters that a server holds in memory, and who is connected to each."""
