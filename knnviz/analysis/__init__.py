"""Results built on the engine."""
