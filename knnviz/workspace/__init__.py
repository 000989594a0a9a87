"""What a person is working on, and every result derived from it."""
