"""The dice: their faces, the pool for a check, and its odds."""
