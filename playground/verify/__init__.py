"""Proves a Course."""

from .verifier import Verification, Verifier, verify

__all__ = ["Verification", "Verifier", "verify"]
