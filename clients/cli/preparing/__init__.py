"""Commands that help to write an encounter file and to judge it. None needs a server."""
