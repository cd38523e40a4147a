"""Commands that belong to a game system. No other part of the command line imports one."""
