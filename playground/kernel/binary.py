"""Bytes, on their way in or out of a run."""

import binascii
import zlib

from .protocol import Binary


def as_bytes(content: str | Binary) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else binascii.a2b_base64(content["base64"])


def as_base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def checksum(data: bytes) -> str:
    """Stands for the data in a stored output."""
    return f"checksum {zlib.crc32(data):08x}"
