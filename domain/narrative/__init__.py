"""The narrative dice, and the conflicts that are played with them."""
