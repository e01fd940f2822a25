"""Packs a configuration as a project of its own: an agent, its documents, and a test that guards its score."""

import io
import json
import math
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from .agent import Config
from .bench import Bench
from .documents import kind_of
from .sources import Case

HERE = Path(__file__).parent
FOLDER = "retrieval-agent"
VECTOR_SLACK = 0.05  # the model's arithmetic differs a little between a browser and a terminal
INSTALL = 'This search needs a model:\n\n    pip install huggingface-hub numpy onnxruntime "tokenizers<1"\n\n'


async def export_agent(bench: Bench, cases: Sequence[Case], config: Config) -> bytes:
    """A zip of the agent, its documents, the test set, ragkit, and a test that holds today's scores."""
    names = file_names(bench.documents)
    documents = {names[name]: text for name, text in bench.documents.items()}
    renamed = [case._replace(sources=tuple(names[source] for source in case.sources)) for case in cases]
    if documents != bench.documents:
        # Measure again under the new names: names break ties, so they can move the score.
        vectors, bench = bench.vectors, Bench(documents, bench.progress)
        bench.vectors = vectors
    score = (await bench.compare(renamed, [config.search], config))[config.loop].score
    slack = VECTOR_SLACK if config.needs_vectors else 0
    values = {
        "CONFIG": repr(config),
        "NAME": config.name,
        "RECALL": _floor((score.recall or 0) - slack),
        "RIGHT": _floor(score.right / score.questions - slack),
        "INSTALL": INSTALL if config.needs_vectors else "",
    }
    files = {
        path.stem: re.sub(r"\$([A-Z]+)", lambda found: values[found[1]], path.read_text(encoding="utf-8"))
        for path in sorted(HERE.glob("template/*.in"))
    }
    records = ({"question": case.question, "source": "|".join(case.sources)} for case in renamed)
    files["questions.jsonl"] = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    files |= {f"docs/{name}": text + "\n" for name, text in documents.items()}
    for path in sorted([*HERE.parent.rglob("*.py"), *HERE.parent.glob("*.json")]):
        files[f"ragkit/{path.relative_to(HERE.parent).as_posix()}"] = path.read_text(encoding="utf-8")

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for done, (name, text) in enumerate(files.items()):
            await bench.progress("Packing", done, len(files))
            entry = zipfile.ZipInfo(f"{FOLDER}/{name}")
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, text.encode(errors="replace"), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def file_names(names: Iterable[str]) -> dict[str, str]:
    """For each document, a text file's name that any system takes, that stays in the folder, and that no other has."""
    taken: set[str] = set()
    chosen = {}
    for name in names:
        *folders, file = map(_safe_part, name.split("/"))
        stem, suffix = file.rsplit(".", 1) if kind_of(file) == "text" else (file, "txt")
        # Add "_" to a folder that is named like a text file, so that it cannot clash with one.
        base = "/".join([*(f"{folder}_" if kind_of(folder) == "text" else folder for folder in folders), stem])
        candidate, copy = f"{base}.{suffix}", 1
        while candidate.casefold() in taken:
            copy += 1
            candidate = f"{base}-{copy}.{suffix}"
        taken.add(candidate.casefold())
        chosen[name] = candidate
    return chosen


def _safe_part(part: str) -> str:
    part = re.sub(r'[\x00-\x1f<>:"\\|?*]', "_", unicodedata.normalize("NFC", part))
    part = part.encode(errors="replace")[-200:].decode(errors="ignore").strip().rstrip(". ")
    reserved = re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.|~\$|__MACOSX$|$", part)
    return f"_{part}" if reserved else part


def _floor(share: float) -> str:
    return str(max(0, math.floor(share * 10_000)) / 10_000)
