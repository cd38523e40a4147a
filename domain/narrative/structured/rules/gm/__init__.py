"""What only the GM can do."""
