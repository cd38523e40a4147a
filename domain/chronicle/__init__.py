"""A campaign's memory: each encounter's lines in an index, and what one viewer can find in it."""
