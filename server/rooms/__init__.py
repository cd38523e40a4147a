"""One encounter in memory, and the clients who are connected to it."""
