"""Reads a course folder into the one typed model that is verified, rendered and tested."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel, get_files
from mkdocs.utils import is_markdown_file

from .blocks import KINDS, PARTS, Block, Predict
from .example import Example
from .folder import Folder, require_plain_name
from .options import read_options
from .page import FrontMatter, Page
from .problems import Mistake, Problem, SetupError, Severity, suggest
from .renames import Renames, read_renames
from .scan import Scanner
from .strings import load_strings
from .text import read_text

MAX_NOTEBOOK_BLOCKS = 1_000


@dataclass
class Course:
    """Every page of a site, in the order of its navigation, with the settings that bear on them."""

    id: str
    title: str
    root: Path
    pages: list[Page[Block]]
    strings: dict[str, str]
    foreign_blocks: frozenset[str]  # the `///` blocks of the site's other extensions
    drafts: list[Page[Block]] = field(default_factory=list)  # left out by `draft_docs` or `exclude_docs`
    own_problems: list[Problem] = field(default_factory=list)  # of no one page; warnings too
    compile_packages: bool = True
    renames: Renames = field(default_factory=Renames)
    prove_on: str = "both"
    maths: bool = False
    package_mirror: str | None = None  # an address
    package_lock: Path | None = None
    shows_key: bool = False  # every answer is on the page, for the author to print

    @property
    def lessons(self) -> list[Page[Block]]:
        return [page for page in self.pages if page.is_lesson]

    @property
    def blocks(self) -> list[Block]:
        return [block for page in self.pages for block in page.blocks]

    @property
    def drafts_notice(self) -> str:
        """Names the lessons that are not verified, so that nobody takes them for proved."""
        paths = [page.path for page in self.drafts if page.blocks or page.problems]
        return f"Not checked, as `draft_docs` or `exclude_docs` leaves them out: {', '.join(paths)}." if paths else ""

    @cached_property
    def asks_for_errors(self) -> bool:
        """Whether any prediction raises. All are then put alike, so that none gives it away."""
        return any(isinstance(block, Predict) and block.asked_error for block in self.blocks)

    @property
    def problems(self) -> list[Problem]:
        return self._in_order([page.problems for page in self.pages], "error")

    @property
    def warnings(self) -> list[Problem]:
        return self._in_order([page.warnings for page in self.pages], "warning")

    def _in_order(self, by_page: list[list[Problem]], severity: Severity) -> list[Problem]:
        found = [problem for problems in by_page for problem in sorted(problems, key=lambda p: (p.path, p.line))]
        return list(dict.fromkeys(found + [problem for problem in self.own_problems if problem.severity == severity]))


def load_course(config: MkDocsConfig, with_drafts: bool = False) -> Course:
    """Read the lessons and their examples. Mistakes do not raise: they are collected in `Course.problems`."""
    settings = config.plugins["playground"].config
    if slip := next((key for key in settings if key != "solutions" and _is_slip(key.lower(), "solutions")), None):
        raise SetupError(f"mkdocs.yml: there is no setting `{slip}`: did you mean `solutions: hidden`?")
    root = Path(config.config_file_path).resolve().parent
    reader = _Reader(root, _foreign_blocks(config), settings)
    order = {source: position for position, source in enumerate(_navigation(config.nav))}
    shown = InclusionLevel.DRAFT if with_drafts else InclusionLevel.NOT_IN_NAV
    all_files = get_files(config)
    files = [file for file in all_files if file.is_documentation_page()]
    files.sort(key=lambda file: order.get(file.src_uri, len(order)))
    for file in all_files:
        require_plain_name(Path(config.docs_dir).name, file.src_uri)
    read = [(reader.page(file), file.inclusion.value) for file in files]
    pages = [page for page, level in read if level >= shown.value]
    drafts = [page for page, level in read if level < shown.value]
    _note_shared_ids(
        [page for page, level in read if level > InclusionLevel.DRAFT.value],
        [page for page, level in read if level == InclusionLevel.DRAFT.value],
    )
    course_id = settings["id"] or re.sub(r"\W+", "-", config.site_name.lower()).strip("-")
    mirror = settings["package_mirror"] or os.environ.get("PLAYGROUND_PACKAGE_MIRROR") or None
    strings = load_strings(settings["strings"])
    return Course(
        course_id,
        config.site_name,
        root,
        pages,
        strings,
        reader.foreign,
        drafts,
        own_problems=[reader.overlooked(file) for file in all_files if _is_misnamed_page(file)],
        compile_packages=settings["compile_packages"],
        prove_on=settings["prove_on"],
        maths=settings["maths"],
        package_mirror=mirror and (mirror if "://" in mirror else (root / mirror).as_uri()),
        package_lock=settings["package_lock"] and root / settings["package_lock"],
        renames=read_renames(pages, Path(config.docs_dir).name),
    )


def _is_misnamed_page(file: File) -> bool:
    """Such as `B.MD`: MkDocs knows Markdown's suffixes only in lower case, and would publish it as it is."""
    is_published = file.inclusion.value > InclusionLevel.DRAFT.value
    return is_markdown_file(file.src_uri.lower()) and not file.is_documentation_page() and is_published


class _Reader:
    def __init__(self, root: Path, foreign: frozenset[str], settings: Mapping[str, Any]) -> None:
        self.root, self.foreign, self.settings, self.program = root, foreign, settings, settings["program"]
        self.examples = root / "examples"
        self.known = [path.name for path in self.examples.glob("*") if path.is_dir()]
        self.folder = cache(lambda name: Folder(self.examples, name))

    def page(self, file: File) -> Page[Block]:
        path = Path(file.abs_src_path or "")
        default = Example(self.folder(PurePosixPath(file.src_uri).stem), [], self.program)
        page: Page[Block] = Page(self.root, file.src_uri, path, file.url.removeprefix("./"), default)
        page.strict_marking = self.settings["strict_marking"]
        with page.collecting():
            page.lines = read_text(path).split("\n")
            page.body_start = end = _front_matter_end(page.lines)
            if not end:
                _reject_late_front_matter(page.lines)
            scanner = Scanner(page.lines, PARTS, self.foreign, end)
            scanner.read()
            nodes, page.heading = scanner.blocks, scanner.heading
            for mistake in scanner.mistakes:
                page.report(mistake)
            page.block_lines = None if scanner.mistakes else [node.line for node in nodes]
            front_matter = page.lines[1 : max(end - 1, 0)]
            if nodes or self.names_a_folder(front_matter):
                with page.collecting():
                    self.read_front_matter(page, front_matter)
                    page.can_run = True
            if page.meta.notebook and len(nodes) > MAX_NOTEBOOK_BLOCKS:
                raise Mistake(f"a notebook lesson may have {MAX_NOTEBOOK_BLOCKS:,} blocks", "split it into several")
            taken: dict[str, Block] = {}
            for node in nodes:
                # Without its example, a block that needs one could only report that again.
                if node.end and (page.can_run or not KINDS[node.name].needs_example):
                    with page.collecting(node.line):
                        _add(KINDS[node.name](node, page), taken)
        return page

    def overlooked(self, file: File) -> Problem:
        """An error if the file has blocks, whose answers would be published as text, and otherwise a warning."""
        page, suffix = self.page(file), PurePosixPath(file.src_uri).suffix
        message = f"this file is not checked or built as a page, because its name ends in `{suffix}`"
        fix = f"rename it to end in `{suffix.lower()}`"
        return Problem(page.path, 1, message, fix, severity="error" if page.blocks else "warning")

    def names_a_folder(self, lines: list[str]) -> bool:
        """A page with no blocks may still name folders, for the course's own scripts."""
        return self.examples.is_dir() and any(re.match(r"(example|uses)\s*:", line) for line in lines)

    def read_front_matter(self, page: Page[Block], lines: list[str]) -> None:
        page.meta = meta = read_options(FrontMatter, lines, 1, "the front matter")
        page.hides_solutions = (meta.solutions or self.settings["solutions"]) == "hidden"
        for number, line in enumerate(lines, 2):
            key = line.partition(":")[0]
            for known in ("example", "uses", "program", "packages", "time_limit", "formerly", "solutions", "notebook"):
                if key != known and _is_slip(key.lower().replace("-", "_"), known):
                    page.report(Mistake(f"the front matter has no key `{key}`", f"did you mean `{known}`?", number))
        folder = self.named_folder(meta.example, lines) if meta.example else page.example.folder
        if twin := self.twin_of(folder):
            message = f"this lesson's example is examples/{folder.name}, and examples/{twin} differs only in case"
            page.report(
                Mistake(message, f"rename one, or add `example: {twin}` to the front matter"), severity="warning"
            )
        program = meta.program or self.program
        page.example = Example(folder, [self.named_folder(name, lines) for name in meta.uses], program)
        if meta.program and not page.example.has(program):
            scripts = [name.partition("/")[2] for name in folder.files if name.endswith(".py")]
            fix = suggest(program, scripts) if scripts else "create it"
            raise Mistake(f"examples/{folder.name} has no file {program}", fix, page.line_of("program"))
        if page.example.has(program):
            page.example.definitions(program)

    def twin_of(self, folder: Folder) -> str | None:
        """A folder that only a disk which ignores case would take for this one."""
        return (
            None
            if folder.name in self.known
            else next((n for n in self.known if n.lower() == folder.name.lower()), None)
        )

    def named_folder(self, name: str, lines: list[str]) -> Folder:
        known = self.known
        if name not in known:
            line = next((number for number, text in enumerate(lines, 2) if name in text), 1)
            raise Mistake(f"there is no folder examples/{name}", suggest(name, known) if known else "create it", line)
        return self.folder(name)


def _is_slip(key: str, known: str) -> bool:
    """Other plugins have keys of their own, so only a very near miss counts, unless solutions would be published."""
    if known == "solutions" and re.fullmatch(r"((hide|hidden|show|no)_)?solutions?(_(hidden|shown))?", key):
        return True
    return key.rstrip("s") == known.rstrip("s") or sorted(key) == sorted(known) or _likeness(key, known) >= 0.92


def _likeness(first: str, second: str) -> float:
    matcher = SequenceMatcher(None, first, second)
    return matcher.real_quick_ratio() > 0.9 and matcher.ratio()


def _add(block: Block, taken: dict[str, Block]) -> None:
    other = taken.setdefault(block.id.lower(), block)  # without case, because an id is also a file name
    if other is not block:
        raise Mistake(f"duplicate id `{block.id}`: line {other.line} has it too", "give each block its own id")
    block.page.blocks.append(block)


def _note_shared_ids(published: list[Page[Block]], drafts: list[Page[Block]]) -> None:
    """Find the blocks whose outputs would be one file. A draft never moves the output of a published block."""
    users: Counter[tuple[str, str]] = Counter()
    for pages in (published, drafts):
        files = {
            block: (page.example.name, block.id.lower()) for page in pages for block in page.blocks if block.has_output
        }
        users.update(files.values())
        for block, file in files.items():
            block.shares_id = users[file] > 1


def _front_matter_end(lines: list[str]) -> int:
    if lines[0].rstrip() != "---":
        return 0
    return next((number for number, line in enumerate(lines[1:], 2) if line.rstrip() in ("---", "...")), 0)


def _reject_late_front_matter(lines: list[str]) -> None:
    """Below a blank line it is only text, and solutions that it was to hide would be published."""
    blank = len(list(takewhile(lambda line: not line.strip(), lines)))
    rest = lines[blank:]
    if rest and any(re.match(r"(solutions|notebook):", line) for line in rest[: _front_matter_end(rest)]):
        raise Mistake("the front matter must start on the first line", "remove the blank lines above it", blank + 1)


def _navigation(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif entry:
        for child in entry.values() if isinstance(entry, dict) else entry:
            yield from _navigation(child)


def _foreign_blocks(config: MkDocsConfig) -> frozenset[str]:
    """The `///` blocks that the site's other extensions provide."""
    names = [name for name in config.markdown_extensions if isinstance(name, str)]
    processors = Markdown(extensions=names, extension_configs=config.mdx_configs).parser.blockprocessors
    return frozenset(getattr(processors["blocks"], "blocks", ())) if "blocks" in processors else frozenset()
