"""Characters and adversaries from other tools for the narrative dice."""
