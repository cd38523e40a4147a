"""What game systems share in keeping sheets up to date: changing lists, finding what differs, and telling of it."""
