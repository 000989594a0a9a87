"""The compiled loops. Each is serial and releases the GIL; callers spread them over threads."""
