"""What is made from a log to be passed on: a recap and a luck table. Both hold only what a spectator saw in play."""
