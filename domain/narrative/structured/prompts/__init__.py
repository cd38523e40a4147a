"""Who must answer next, and the choices that they are given."""
