"""The names that lessons and blocks have had before, so that learners' saved work can follow them."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mkdocs.utils import is_markdown_file

from .blocks import Block
from .page import Page
from .problems import Mistake

Place = tuple[str, str]  # a lesson's id, and a block's


@dataclass
class Renames:
    """From each former name to the present one. A block's former place has its lesson's present id."""

    lessons: dict[str, str] = field(default_factory=dict)
    blocks: dict[Place, Place] = field(default_factory=dict)


def read_renames(pages: list[Page[Block]], lessons_folder: str) -> Renames:
    """Collect every `formerly`. A name that is in use, or that two claim, is reported on its page."""
    renames = Renames()
    in_use = {page.id for page in pages if page.is_lesson}
    for page in pages:
        for path in page.meta.formerly:
            with page.collecting(page.line_of("formerly")):
                former = _lesson_id(path, lessons_folder)
                _require_free(path, former in in_use, renames.lessons.get(former))
                renames.lessons[former] = page.id
    taken = {(page.id, block.id) for page in pages for block in page.blocks}
    for page in pages:
        for block in page.blocks:
            for name in block.former_names:
                with page.collecting(block.line):
                    path, _, block_id = name.rpartition("/")
                    lesson = _lesson_id(path, lessons_folder) if path else page.id
                    place = renames.lessons.get(lesson, lesson), block_id
                    _require_free(name, place in taken, "/".join(renames.blocks.get(place, ())))
                    renames.blocks[place] = page.id, block.id
    return renames


def _lesson_id(path: str, lessons_folder: str) -> str:
    """As `Page.id`, for a path written with or without its folder and its suffix."""
    plain = PurePosixPath(path.replace("\\", "/").strip("/")).as_posix().removeprefix(f"{lessons_folder}/")
    return plain.rpartition(".")[0] if is_markdown_file(plain) else plain


def _require_free(name: str, is_in_use: bool, claimed_by: str | None) -> None:
    if is_in_use:
        raise Mistake(
            f"`formerly` names `{name}`, which is still in use", "list only names that the course has dropped"
        )
    if claimed_by:
        raise Mistake(f"`{claimed_by}` was formerly `{name}` too", "saved work can follow only one: keep it there")
