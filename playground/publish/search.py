"""A lighter page for the search plugin, whose HTML parser is otherwise the largest cost of a rebuild."""

import re

# None of these holds a word that anyone would search for, and none nests in itself.
CHROME = re.compile(
    r"""<div class="pg-(?:toolbar|console)[^>]*>.*?</div>(?:\n<pre class="pg-output" role="log".*?</div>)?"""
    r"""|<(div|span) class="pg-[\w-]+ pg-live"[^>]*></\1>"""
    r"""|<(pg-secret|noscript)\b[^>]* data-search-exclude.*?</\2>"""
    r"""| data-spec='[^']*'""",
    re.DOTALL,
)
CODE = re.compile(r'<pre class="pg-code".*?</pre>', re.DOTALL)
COLOUR = re.compile(r"</?span[^>]*>")


def for_search(html: str) -> str:
    """The page without its buttons, its secrets and the colours of its code."""
    return CODE.sub(lambda code: COLOUR.sub("", code[0]), CHROME.sub("", html))
