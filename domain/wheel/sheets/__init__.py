"""What Burning Wheel knows of its sheets outside play."""
