"""The state, how events fold into it, and the types that a rule set is written in."""
