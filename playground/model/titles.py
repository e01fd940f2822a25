"""How a title is shown."""

import re

from markupsafe import Markup, escape

CODE_SPAN = re.compile(r"(`+)([^`]|[^`].*?[^`])\1(?!`)")


def inline(title: str) -> Markup:
    """An author's title or label, with `backticks` as code. Nothing else in it is markup."""
    # As a plain str: a Markup would escape the tags as they are joined to it.
    return Markup(CODE_SPAN.sub(lambda span: f"<code>{span[2].strip()}</code>", str(escape(title))))
