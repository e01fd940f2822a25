import re

from tests.support import ROOT

FENCE = re.compile(r'^(`{3,})(\w+)(?: title="(.*?)")?\n(.*?)^\1\n', re.MULTILINE | re.DOTALL)


def manual(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def fences(name):
    return [(language, title, text) for _, language, title, text in FENCE.findall(manual(name))]
