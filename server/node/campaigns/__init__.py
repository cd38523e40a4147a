"""A campaign at work. Each change to one is a single write to its record, and its logs are told afterwards."""
