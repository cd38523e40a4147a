"""Sockets, HTTP and network addresses. Nothing here knows of encounters."""
