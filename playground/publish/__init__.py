"""Turns a verified Course into the files of a site."""
