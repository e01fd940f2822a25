"""What a course's author does with the model ahead of time. Run `python -m ragkit.prepare --help`."""

import argparse
import json
import runpy
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from .embeddings import INSTALL, EmbeddingError, Embeddings

VECTORS = "vectors.json"
MODEL_FOLDER = Path("assets", "model")
# The q8 model rounds differently on each runtime and processor, so two vectors of one text are close, never equal.
MIN_AGREEMENT = 0.98


def agreement(first: Sequence[float], second: Sequence[float]) -> float:
    """The cosine of two vectors of length 1."""
    return sum(a * b for a, b in zip(first, second, strict=True))


def wanted_texts(example: Path) -> list[str]:
    """What the example's `texts_to_embed()` returns."""
    sys.path.insert(0, str(example))
    try:
        names = runpy.run_path(str(example / "agent.py"), run_name="agent")
        if "texts_to_embed" not in names:
            raise EmbeddingError(f"{example / 'agent.py'} must define texts_to_embed(), to list the texts to ship.")
        texts = names["texts_to_embed"]()
        listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else []
    finally:
        sys.path.remove(str(example))
    if not listed or not all(isinstance(text, str) for text in listed):
        raise EmbeddingError(f"texts_to_embed() in {example / 'agent.py'} must return a list of strings.")
    return sorted(set(listed))


def make_vectors(example: Path) -> str:
    """Write an example's vectors.json for the texts that it lists. Returns a line that says what was done."""
    from .minilm import shared_model

    if not (example / "agent.py").is_file():
        raise EmbeddingError(f"{example} has no agent.py. Name the folder of an example.")
    path = example / VECTORS
    first_time = not path.exists()
    if first_time:
        Embeddings().save(path)  # agent.py loads the file as it starts
    try:
        old, texts = Embeddings.load(path), wanted_texts(example)
    finally:
        if first_time:
            path.unlink()
    new, kept = Embeddings(), 0
    for text in texts:
        vector = shared_model()(text)
        # Keeping a vector that is still right keeps the lesson's outputs the same on another author's machine.
        if text in old and agreement(old(text), vector) >= MIN_AGREEMENT:
            vector, kept = old(text), kept + 1
        new.add(text, vector)
    new.save(path)
    return f"Wrote {path}: {len(new.texts) - kept} new, {kept} kept."


def host_model(site: Path) -> str:
    """Copy the model into a lessons folder or a built site, and point the site at it. Returns what was done."""
    from .minilm import PINNED, model_file

    folder = site / MODEL_FOLDER
    if not (folder / "source.json").is_file():
        raise EmbeddingError(
            f"{folder / 'source.json'} is missing. Name the course's lessons folder, or its built site."
        )
    for name in ("tokenizer", "q8"):
        target = folder / PINNED["files"][name]["path"]
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(model_file(name), target)
    # Switch the source last, so that a failed download leaves the site as it was.
    (folder / "source.json").write_text(json.dumps({"version": 1, "url": "./"}) + "\n", encoding="utf-8")
    return f"Copied the model to {folder}. The site now serves it itself."


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m ragkit.prepare")
    commands = parser.add_subparsers(required=True, metavar="command")
    for name, action, folder, purpose in [
        ("vectors", make_vectors, "example", f"write the {VECTORS} of an example, from its texts_to_embed()"),
        ("host", host_model, "lessons", "copy the model into the lessons folder, or into a built site"),
    ]:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("folder", metavar=folder, type=Path)
        command.set_defaults(action=action)
    options = parser.parse_args(arguments)
    try:
        print(options.action(options.folder))
    except ImportError as error:
        print(f"{error}. To run the model: {INSTALL}", file=sys.stderr)
        return 1
    except (EmbeddingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
