"""Starts the two Pythons that cells run on, and fetches their packages."""
