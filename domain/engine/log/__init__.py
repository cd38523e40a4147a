"""From a command to its commit, and the commits that follow by themselves."""
