"""Reading what people write and what other tools export."""
