"""Reads Markdown into a typed Course. Loading one runs no code and fetches nothing."""
