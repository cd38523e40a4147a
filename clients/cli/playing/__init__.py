"""Commands that start an encounter, play it, and lead on to the next."""
