"""The ways in to rich output. Most runs have none, so each imports the rest only when it is needed."""

import sys
from collections.abc import Callable
from typing import Any

from .protocol import RunEvent


def display(*values: object, **options: Any) -> None:
    """Show each value as a notebook does."""
    from .display import display as show

    show(*values, **options)


def show_figures() -> None:
    """Those that the code has left open."""
    if "matplotlib.pyplot" in sys.modules:
        from .figures import show_open_figures

        show_open_figures()


def provide_ipython(sources: list[str]) -> None:
    if any("IPython" in source for source in sources):
        from .ipython_display import install

        install()


def with_alt_text(emit: Callable[[RunEvent], None], descriptions: list[str]) -> Callable[[RunEvent], None]:
    """`emit`, with the author's alternative text on each image in turn."""
    left = list(descriptions)

    def emit_described(event: RunEvent) -> None:
        if left and event["type"] == "display" and event["kind"] not in ("html", "markdown"):
            event["alt"] = left.pop(0)
        emit(event)

    return emit_described
