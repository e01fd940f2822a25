"""The text that a reader sees on an HTML page."""

import re
from html.parser import HTMLParser

UNSEEN = {"script", "style", "template", "noscript", "svg"}
# Any other tag separates words: "<td>a</td><td>b</td>" is not "ab".
INLINE = re.compile(
    "a|abbr|b|bdi|bdo|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|q|s|samp|small|span|strong|sub|time|tt|u|var|wbr"
)
SAME_LINE = {"td", "th", "sup"}


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unseen: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in UNSEEN:
            self.unseen.append(tag)
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self.unseen:
            del self.unseen[self.unseen.index(tag) :]
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.pieces.append(re.sub(r"\s+", " ", data))

    def _separate(self, tag: str) -> None:
        if not INLINE.fullmatch(tag):
            self.pieces.append(" " if tag in SAME_LINE else "\n")


def html_text(html: str) -> str:
    reader = _Reader()
    # Word saves sections such as <![if !vml]>, and some versions of the parser raise on those they do not know.
    reader.feed(re.sub(r"<!\[(?!endif\]-->)[^<>]*>", "", html))
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
    return "\n".join(line for line in lines if line)
