"""What each viewer may see of an encounter. The rest of the program comes in through `gate.Projection`."""
