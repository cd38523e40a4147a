"""Plays an encounter in many ways, to check that its rule set keeps the engine's promises."""
