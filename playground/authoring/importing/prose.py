"""A notebook's Markdown, as a lesson's: its images copied, its links mended, and its layout as MkDocs reads it."""

import base64
import binascii
import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from markdown.extensions.toc import slugify

from ...model.folder import MAX_FILE_BYTES
from ...model.text import fingerprint
from .reading import NotebookCell

FENCED = r"^(?P<indent> *)(?P<mark>`{3,}|~{3,})(?P<info>[^\n`]*)\n(?P<code>(?:.*\n)*?)(?: *(?P=mark)[`~]* *$|\Z)"
CODE = re.compile(rf"{FENCED}|(?P<ticks>`+)(?!`)[^\n]+?(?<!`)(?P=ticks)(?!`)|<!--(?s:.*?)-->", re.MULTILINE)
MATHS = re.compile(
    r"\$\$(?P<block>(?s:.+?))\$\$|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}(?s:.+?)\\end\{(?P=name)\})|(?<![\\$])\$(?P<inline>[^$\n]+?)(?<!\\)\$(?!\d)"
)
ADDRESS = r"""\(\s*(?:<(?P<angled>[^>\n]*)>|(?P<plain>(?:[^()\n"]|\([^()\n]*\))*?))(?:\s+"[^"\n]*")?\s*\)"""
IMAGE = re.compile(rf"!\[(?P<text>[^\]\n]*)\]{ADDRESS}")
LINK = re.compile(rf"(?<!!)\[(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]{ADDRESS}")
DEFINITION = re.compile(r"^ {0,3}\[(?P<name>[^\]^\n]+)\]: *(?P<address>\S+).*$", re.MULTILINE)
IMAGE_TAG = re.compile(r"<img\b[^>]*>", re.IGNORECASE)
ACTIVE = re.compile(
    r"<(script|style|iframe|object|video|audio)\b(?s:.*?)</\1\s*>|<(link|embed|iframe)\b[^>]*>", re.IGNORECASE
)
WRAPPER = re.compile(r"</?(center|div|p|figure)\b[^>]*>", re.IGNORECASE)
LINKED_TAG = re.compile(r"""<a\b[^>]*\bhref=["']([^"']*)["'][^>]*>\s*(!\[[^\]]*\]\(<[^>]*>\))\s*</a>""", re.IGNORECASE)
LINKED_REMOTE_IMAGE = re.compile(r"\[!\[([^\]\n]*)\]\(<?https?:[^)\n]*\)\]\(")
QUOTATION = re.compile(r"(?:^>.*\n)+", re.MULTILINE)
# What Jupyter's Markdown has, or reads otherwise.
DIALECT = [
    (r"^ {0,3}(#{1,6})[\xa0 \t]+", r"\1 "),
    (r"~~(\S.*?)~~", r"<del>\1</del>"),
    (r"(?<![^\s])(https?://[^\s<>\0]*[\w/])(?=[.,;:!?]?(\s|$))", r"<\1>"),
    (r"^(#+[^#\s])", r"\\\1"),
    (r"^( *[-*+] )\[ \]", r"\1☐"),
    (r"^( *[-*+] )\[[xX]\]", r"\1☑"),
]
ITEM = re.compile(r"(?P<indent> *)(?:[-*+]|\d+[.)]) +")
KEPT = re.compile("\0(\\d+)\0")
SUFFIXES = {"image/svg+xml": ".svg", "image/jpeg": ".jpg"}


@dataclass
class Prose:
    """Converts the Markdown cells of one notebook. `lesson_for` gives the lesson that a linked notebook is, if any."""

    folder: Path  # the notebook's
    name: str  # the lesson's
    lesson_for: Callable[[str], str | None]
    files: dict[str, bytes] = field(default_factory=dict)  # by path from the lesson's folder
    notes: list[str] = field(default_factory=list)  # about the last cell
    has_maths: bool = False

    def convert(self, cell: NotebookCell) -> str:
        self.notes, self._cell = [], cell
        self._kept: list[str] = []
        text = CODE.sub(self._code, cell.source.replace("\0", "").rstrip() + "\n")
        text = MATHS.sub(self._maths, text)
        text = ACTIVE.sub(lambda tag: self._note(f"a <{(tag[1] or tag[2]).lower()}> is left out"), text)
        for name, address in DEFINITION.findall(text):
            if not urlsplit(address).scheme:  # written in place, so that it is mended like any other
                text = re.sub(rf"^ *\[{re.escape(name)}\]:.*$", "", text, flags=re.MULTILINE).replace(
                    f"][{name}]", f"]({address})"
                )
        if WRAPPER.search(text) or IMAGE_TAG.search(text):  # Markdown inside such tags would stay text
            self._note("the layout of its HTML, such as a box, a width or centring, is left out")
            text = LINKED_TAG.sub(r"[\2](\1)", IMAGE_TAG.sub(_as_markdown, WRAPPER.sub("\n", text)))
        text = LINKED_REMOTE_IMAGE.sub(r"[\1](", text)  # such as a badge
        text = LINK.sub(self._link, IMAGE.sub(self._image, text))
        for pattern, replacement in DIALECT:
            text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
        text = QUOTATION.sub(lambda lines: _requoted(lines[0]), _spaced(text))
        text = re.sub(r"^([ >]*)/(?=//)", r"\1&#47;", text, flags=re.MULTILINE)  # or it would open a block
        while KEPT.search(text):
            text = re.sub(f"(?m)^( *){KEPT.pattern}|{KEPT.pattern}", self._put_back, text)
        return text.strip("\n")

    def _keep(self, text: str) -> str:
        """Set it aside, where no later step changes it."""
        self._kept.append(text)
        return f"\0{len(self._kept) - 1}\0"

    def _put_back(self, token: re.Match[str]) -> str:
        indent = token[1] or ""
        return indent + self._kept[int(token[2] or token[3])].replace("\n", f"\n{indent}")

    def _note(self, note: str) -> str:
        self.notes.append(note)
        return ""

    def _code(self, found: re.Match[str]) -> str:
        if not found["mark"]:
            return self._keep(found[0])
        indent, language = found["indent"], (found["info"].split() or [""])[0]
        code = "".join(line.removeprefix(indent) for line in found["code"].splitlines(True))
        return f"\n{indent}{self._keep(found['mark'] + language + chr(10) + code + found['mark'])}\n"

    def _maths(self, found: re.Match[str]) -> str:
        self.has_maths = True
        if found["inline"]:
            return self._keep(f"${found['inline'].strip()}$")
        tex = "\n".join(filter(str.strip, (found["block"] or found["environment"]).split("\n")))
        tex = re.sub(r"(\\(?:begin|end)\{)eqnarray", r"\1align", tex)  # KaTeX has only the newer of the two
        return f"\n\n{self._keep(f'$${chr(10)}{tex.strip()}{chr(10)}$$')}\n\n"

    def _image(self, found: re.Match[str]) -> str:
        text, address = found["text"], found["angled"] or found["plain"] or ""
        if address.startswith("data:"):
            return self._keep(found[0])
        if urlsplit(address).scheme in ("http", "https") or address.startswith("//"):
            self._note(f"the image {address} is on another site, and is now a link")
            return self._keep(f"[{text or 'Image'}](<{address}>)")
        if path := self._attachment(address) or self._copy(address):
            return self._keep(f"![{text}]({quote(path)})")
        self._note(f"the image {address} is not beside the notebook, and is left out")
        return text and f"*{text}*"

    def _link(self, found: re.Match[str]) -> str:
        text, address = found["text"], found["angled"] or found["plain"] or ""
        path, _, anchor = address.partition("#")
        if re.match(r"(https?|mailto|ftp):|//", address):
            return self._keep(found[0])
        if path.lower().endswith(".ipynb"):
            target = self.lesson_for(unquote(path))
        else:
            target = path and (self._attachment(path) or self._copy(path))
        if target is None:
            self._note(f"the link to {path} leads to nothing in the course, and is now plain text")
            return text
        return f"[{text}]({quote(target)}{anchor and '#' + slugify(unquote(anchor), '-')})"

    def _attachment(self, address: str) -> str | None:
        name = unquote(address.removeprefix("attachment:"))
        if not address.startswith("attachment:") or not self._cell.attachments.get(name):
            return None
        media_type, content = next(iter(self._cell.attachments[name].items()))
        try:
            data = content.encode() if content.lstrip().startswith("<") else base64.b64decode(content)
        except (binascii.Error, AttributeError):
            return None
        return self._store(
            PurePosixPath(name).stem + SUFFIXES.get(media_type, f".{media_type.rpartition('/')[2]}"), data
        )

    def _copy(self, address: str) -> str | None:
        """Only from the notebook's own folder: a notebook from elsewhere must not publish the author's other files."""
        path = (self.folder / unquote(address.partition("?")[0])).resolve()
        is_beside = path.is_relative_to(self.folder) and not any(
            part.startswith(".") for part in path.relative_to(self.folder).parts
        )
        if not is_beside or path.suffix.lower() == ".md" or not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            return None
        return self._store(path.name, path.read_bytes())

    def _store(self, name: str, data: bytes) -> str:
        """Jupyter calls every pasted image `image.png`, so a second one of a name gets a longer name."""
        plain = PurePosixPath(re.sub(r"[^\w.-]+", "-", name).lstrip("."))
        path = f"{self.name}/{plain}"
        if self.files.get(path, data) != data or plain.stem == "index":
            path = f"{self.name}/{plain.stem}-{fingerprint(data, 6)}{plain.suffix}"
        self.files[path] = data
        return path


def _as_markdown(tag: re.Match[str]) -> str:
    def attribute(name: str) -> str:
        found = re.search(rf"""\s{name}\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", tag[0], re.IGNORECASE)
        return html.unescape(found[1].strip("\"'")) if found else ""

    return f"![{re.sub(r'[][]', '', attribute('alt'))}](<{attribute('src')}>)"


def _requoted(quotation: str) -> str:
    inner = _spaced(re.sub(r"(?m)^> ?", "", quotation.removesuffix("\n")))
    return "".join(f"> {line}\n" if line else ">\n" for line in inner.split("\n"))


def _spaced(text: str) -> str:
    """Python-Markdown wants a blank line before a list or a table, and four spaces for each level of a list."""
    lines: list[str] = []
    levels: list[int] = []  # the indentation, as written, of each open list
    source = text.expandtabs(4).split("\n")
    for line, following in zip(source, [*source[1:], ""], strict=True):
        indent = len(line) - len(line.lstrip(" "))
        after_text = bool(lines and lines[-1].strip())
        if ITEM.match(line) and (levels or indent < 4):
            lines += [""] * (after_text and not levels)
            levels = [*(level for level in levels if level < indent - 1), indent]
            line = "    " * (len(levels) - 1) + re.sub(r"^(\d+)\)", r"\1.", line.lstrip(" "))
        elif levels and line.strip() and not after_text:
            levels = [level for level in levels if level < indent]
            line = "    " * len(levels) + line.lstrip(" ") if levels else line
        elif after_text and "|" in line and re.fullmatch(r"[ :|]*-[ :|-]*", following) and "|" in following:
            lines.append("")
        lines.append(line)
    return re.sub(r"\n\s*\n(\s*\n)+", "\n\n", "\n".join(lines))
