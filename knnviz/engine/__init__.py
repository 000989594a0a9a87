"""Preparation, exact search and votes."""
