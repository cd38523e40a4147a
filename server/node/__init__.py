"""One server process: the rooms that it holds, the work that spans several of them, and its background tasks."""
