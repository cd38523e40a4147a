"""What the narrative dice know of their sheets outside play."""
