"""A cell's back end for matplotlib, which alone imports this. Agg draws, and a figure is shown in the output."""

from importlib import import_module
from typing import Any

from .figures import show_if_figure, show_open_figures

_bases: Any = import_module("matplotlib.backend_bases")
_agg: Any = import_module("matplotlib.backends.backend_agg")


class FigureManager(_bases.FigureManagerBase):  # type: ignore[misc]
    def show(self) -> None:
        show_if_figure(self.canvas.figure)

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        show_open_figures()


class FigureCanvas(_agg.FigureCanvasAgg):  # type: ignore[misc]
    manager_class = FigureManager
