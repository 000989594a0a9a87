"""Tables and what their columns mean."""
