"""What every rule set shares. A rule set imports `api` and nothing else of it."""
