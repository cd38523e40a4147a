"""The story and the explanations of what every conflict has."""
