"""Runnable, verified Python lessons for MkDocs. docs/python.md lists the public names.

This file also loads where only the standard library is at hand, as the parent of `playground.kernel`.
"""

from . import moved

moved.install()
