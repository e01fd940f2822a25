"""What a piece of HTML says, for a stored output: a line for each paragraph or row, with bars between a row's cells."""

from html.parser import HTMLParser

OWN_LINE = {"p", "div", "br", "li", "dt", "dd", "tr", "caption", "pre", "blockquote", *(f"h{n}" for n in range(1, 7))}
UNSEEN = {"script", "style", "title"}


def text_of(html: str) -> str:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return "\n".join(filter(None, (" ".join("".join(line).split()) for line in reader.lines)))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[list[str]] = [[]]
        self._is_seen = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_seen = tag not in UNSEEN
        if tag in OWN_LINE:
            self.lines.append([])
        elif tag in ("td", "th"):
            self.lines[-1].append(" | ")
        elif tag == "img":
            self.lines[-1].append(f" [image: {dict(attrs).get('alt') or ''}] ")

    def handle_endtag(self, tag: str) -> None:
        self._is_seen = True
        if tag in OWN_LINE:
            self.lines.append([])

    def handle_data(self, data: str) -> None:
        if self._is_seen:
            self.lines[-1].append(data)
