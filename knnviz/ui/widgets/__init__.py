"""The parts that pages are laid out with."""
