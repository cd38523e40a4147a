"""What the importers of every game system are built from, and what runs them."""
