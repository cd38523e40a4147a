"""Bots play an encounter many times under the real rules, to show how it tends to go."""
