"""What happens to the characters of a narrative-dice game, in any kind of conflict."""
