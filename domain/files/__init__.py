"""Reading what people write and what other tools export. Nothing here knows a game system."""
