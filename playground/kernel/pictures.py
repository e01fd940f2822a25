"""The general views that an example's views.py builds. Each is plain data for the page to draw."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

# Views handle pictures as plain dictionaries. The classes below say what the page can draw.
Picture = dict[str, Any]
Span = str | dict[str, str]
Tone = Literal["plain", "good", "bad", "accent", "muted"]


class Section(TypedDict):
    kind: Literal["section"]
    title: str
    pictures: list[Any]
    lines: list[int]
    open: bool


class Note(TypedDict):
    kind: Literal["note"]
    text: str
    tone: Tone


class StyledText(TypedDict):
    text: str
    style: str


class Text(TypedDict):
    kind: Literal["text"]
    title: str
    spans: list[StyledText]


class Table(TypedDict):
    kind: Literal["table"]
    title: str
    columns: list[str]
    rows: list[list[str]]
    tones: list[Tone]


class Level(TypedDict):
    label: str
    value: float


class Bar(Level):
    tone: Tone


class Bars(TypedDict):
    kind: Literal["bars"]
    title: str
    items: list[Bar]
    threshold: Level | None
    maximum: float | None


class Moment(TypedDict):
    actor: str
    label: str
    detail: str
    tone: Tone


class Timeline(TypedDict):
    kind: Literal["timeline"]
    title: str
    events: list[Moment]


class Point(TypedDict):
    x: float
    y: float
    label: str
    group: str


class Plot(TypedDict):
    kind: Literal["line", "scatter"]
    title: str
    points: list[Point]
    xLabel: str
    yLabel: str
    marker: float | None
    sameScale: NotRequired[bool]


Drawable = Section | Note | Text | Table | Bars | Timeline | Plot


def section(title: str, pictures: Iterable[Picture], lines: Iterable[int] = (), open: bool = False) -> Picture:
    """A fold of other pictures. `lines` are the lines of output that it explains, counted from 0."""
    return dict(Section(kind="section", title=str(title), pictures=list(pictures), lines=list(lines), open=open))


def note(text: str, tone: Tone = "plain") -> Picture:
    """A sentence."""
    return dict(Note(kind="note", text=str(text), tone=tone))


def mark(text: str) -> Span:
    """A highlighted piece of a `text` picture."""
    return {"text": text, "style": "mark"}


def strike(text: str) -> Span:
    """A struck-out piece of a `text` picture."""
    return {"text": text, "style": "strike"}


def text(title: str, spans: Iterable[Span]) -> Picture:
    """A passage, made of strings and of pieces from `mark` and `strike`."""
    pieces = [spans] if isinstance(spans, str) else spans
    return dict(Text(kind="text", title=title, spans=[_styled(span) for span in pieces]))


def table(title: str, columns: Iterable[str], rows: Iterable[Iterable[object]], tones: Iterable[Tone] = ()) -> Picture:
    """A table. `tones` colour its rows, from the top."""
    cells = [[str(cell) for cell in row] for row in rows]
    return dict(Table(kind="table", title=title, columns=list(columns), rows=cells, tones=list(tones)))


def bars(
    title: str,
    items: Iterable[Sequence[Any]],
    threshold: tuple[str, float] | None = None,
    maximum: float | None = None,
) -> Picture:
    """A bar for each `(label, value)` or `(label, value, tone)`. `threshold` is a labelled line across them."""
    rows = [Bar(label=str(label), value=float(value), tone=_tone(rest)) for label, value, *rest in items]
    level = Level(label=threshold[0], value=float(threshold[1])) if threshold else None
    return dict(Bars(kind="bars", title=title, items=rows, threshold=level, maximum=maximum))


def timeline(title: str, events: Iterable[Sequence[Any]]) -> Picture:
    """A row for each `(actor, label, detail)`, which may end with a tone."""
    rows = [
        Moment(actor=str(actor), label=str(label), detail=str(detail), tone=_tone(rest))
        for actor, label, detail, *rest in events
    ]
    return dict(Timeline(kind="timeline", title=title, events=rows))


def line(
    title: str,
    series: Mapping[str, Iterable[Sequence[float]]],
    x_label: str,
    y_label: str,
    marker: float | None = None,
) -> Picture:
    """A line for each named series of `(x, y)`. `marker` is an x to point out."""
    points = [_point(x, y, "", name) for name, pairs in series.items() for x, y in pairs]
    return dict(Plot(kind="line", title=title, points=points, xLabel=x_label, yLabel=y_label, marker=marker))


def scatter(
    title: str, points: Iterable[Sequence[Any]], x_label: str, y_label: str, same_scale: bool = False
) -> Picture:
    """A dot for each `(x, y, label)` or `(x, y, label, group)`. `same_scale` keeps distances true."""
    dots = [_point(*point) for point in points]
    plot = Plot(kind="scatter", title=title, points=dots, xLabel=x_label, yLabel=y_label, marker=None)
    plot["sameScale"] = same_scale
    return dict(plot)


def _styled(span: Span) -> StyledText:
    if isinstance(span, dict):
        return {"text": span["text"], "style": span.get("style", "plain")}
    return {"text": str(span), "style": "plain"}


def _point(x: float, y: float, label: object, group: object = "") -> Point:
    return {"x": float(x), "y": float(y), "label": str(label), "group": str(group)}


def _tone(optional: Sequence[Tone]) -> Tone:
    return optional[0] if optional else "plain"
