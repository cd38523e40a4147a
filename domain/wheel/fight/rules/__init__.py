"""The rules, one mechanic in each file."""
