"""The story, the explanations and the terminal."""
