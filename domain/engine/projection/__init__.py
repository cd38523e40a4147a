"""What each viewer may see of an encounter."""
