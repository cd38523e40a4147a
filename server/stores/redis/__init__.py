"""The store in Redis: one server, or a Cluster."""
