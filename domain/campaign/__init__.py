"""What goes on from one encounter to the next."""
