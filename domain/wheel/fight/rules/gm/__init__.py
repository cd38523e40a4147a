"""What only the GM can do to a fighter."""
