"""Commands for whoever runs a server: starting it, and looking after its store."""
