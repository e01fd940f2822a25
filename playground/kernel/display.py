"""Shows a value as a notebook does: as a table, Markdown or an image if it offers one, and otherwise as its repr."""

import binascii
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .binary import as_base64, checksum
from .protocol import Display
from .streams import current_console

# Best first: a media type, and the method that gives it.
OFFERS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
}
LONGEST_STORED_SVG = 2_000  # characters; a longer one is stored as a checksum


def display(*values: object, raw: bool = False, **ignored: object) -> None:
    """Show each value. With `raw`, each is a dictionary from media types to content."""
    for value in values:
        if "matplotlib.figure" in sys.modules:
            from . import figures

            if figures.show_if_figure(value):
                continue
        offers = value.items() if raw and isinstance(value, dict) else _offers(value)
        if offer := next(((kind, data) for kind, data in offers if kind in OFFERS and data is not None), None):
            current_console().display(_event(*offer, value))
        else:
            show_text(value.get("text/plain", "") if raw and isinstance(value, dict) else plain_text(value))


def show_text(text: str) -> None:
    console = current_console()
    is_mid_line = bool(console.pieces) and not console.pieces[-1][1].endswith("\n")
    console.write("stdout", "\n" * is_mid_line + text + "\n")


def _offers(value: object) -> Iterator[tuple[str, Any]]:
    """Methods are looked for on the class, so that an object which answers to every name offers nothing."""
    bundle = _ask(value, "_repr_mimebundle_", include=None, exclude=None)
    for kind, method in OFFERS.items():
        yield kind, bundle[kind] if isinstance(bundle, dict) and kind in bundle else _ask(value, method)


def _ask(value: object, method: str, **arguments: object) -> Any:
    with suppress(NotImplementedError):
        answer = getattr(value, method)(**arguments) if hasattr(type(value), method) else None
        return answer[0] if isinstance(answer, tuple) else answer  # the second item is metadata
    return None


def plain_text(value: object) -> str:
    """Its repr. A set is sorted, as IPython has it, or its order would differ from run to run."""
    if type(value) is set and value:
        with suppress(TypeError):
            return "{" + repr(sorted(value))[1:-1] + "}"
    return repr(value)


def _event(media_type: str, content: Any, value: object) -> Display:
    kind: Any = media_type.partition("/")[2]
    if kind == "html":
        from .html_text import text_of

        return Display(type="display", kind=kind, data=str(content), alt="", text=f"[html]\n{text_of(str(content))}\n")
    if kind == "markdown":
        return Display(
            type="display", kind=kind, data=str(content), alt="", text=f"[markdown]\n{str(content).strip()}\n"
        )
    if kind == "svg+xml":
        source = (content.decode() if isinstance(content, bytes) else str(content)).strip()
        text = f"[svg]\n{source}" if len(source) <= LONGEST_STORED_SVG else f"[svg, {checksum(source.encode())}]"
        # Inside a page, SVG needs no namespace, and so is often written without one. An image does.
        data = (
            source if "xmlns=" in source else source.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        ).encode()
    else:
        data = binascii.a2b_base64(content) if isinstance(content, str) else bytes(content)
        text = f"[{kind}, {_describe_png(data) if kind == 'png' else checksum(data)}]"
    alt = getattr(value, "alt", None)
    return Display(
        type="display", kind=kind, data=as_base64(data), alt=alt if isinstance(alt, str) else "", text=text + "\n"
    )


def _describe_png(data: bytes) -> str:
    """Its size, and a checksum of its pixels before compression, which the two Pythons may do differently."""
    with suppress(struct.error, zlib.error):
        width, height = struct.unpack_from(">II", data, 16)
        position, packed = 8, []
        while position < len(data):
            length, name = struct.unpack_from(">I4s", data, position)
            packed += [data[position + 8 : position + 8 + length]] * (name == b"IDAT")
            position += length + 12
        return f"{width} by {height}, {checksum(zlib.decompress(b''.join(packed)))}"
    raise ValueError("_repr_png_ did not return a PNG image")
