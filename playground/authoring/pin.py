"""Copies the installed engine into a course, as a wheel."""

from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipInfo

from wheel.wheelfile import WheelFile

from ..model.text import read_text, write_whole

PACKAGE = Path(__file__).parents[1]
DISTRIBUTION = "retrieval-playground"
ENGINE = "engine"
WHEEL_PREFIX = "retrieval_playground-"


def pin_engine(root: Path) -> Path:
    """Write this engine into the course as a wheel, and name it in requirements.txt. Returns the wheel's path.

    The engine is on no package index, so this is how a workflow, or a colleague, gets the very same one.
    """
    name = f"{WHEEL_PREFIX}{distribution(DISTRIBUTION).version}-py3-none-any.whl"
    wheel, requirements = root / ENGINE / name, root / "requirements.txt"
    lines = read_text(requirements).splitlines() if requirements.is_file() else []
    write_whole(wheel, _own_wheel(name))
    kept = [line for line in lines if not line.startswith(f"./{ENGINE}/{WHEEL_PREFIX}")]
    write_whole(requirements, "\n".join([f"./{ENGINE}/{name}[test]", *kept, ""]).encode())
    for older in wheel.parent.glob(f"{WHEEL_PREFIX}*.whl"):
        if older != wheel:
            older.unlink()
    return wheel


def _own_wheel(name: str) -> bytes:
    with TemporaryDirectory() as folder:
        with WheelFile(Path(folder, name), "w") as wheel:
            for path, data in _installed_files().items():
                entry = ZipInfo(path)  # undated, so that pinning the same engine again changes nothing
                entry.external_attr = 0o100644 << 16
                wheel.writestr(entry, data, ZIP_DEFLATED)
        return Path(folder, name).read_bytes()


def _installed_files() -> dict[str, bytes]:
    """The distribution's packages and metadata, without the course that ships in it."""
    installed = distribution(DISTRIBUTION)
    files = {}
    for package in sorted({command.module.partition(".")[0] for command in installed.entry_points}):
        # In a checkout, a package that lessons use is still under examples/.
        parent = PACKAGE.parent if (PACKAGE.parent / package).is_dir() else PACKAGE.parent / "examples"
        for path in sorted((parent / package).rglob("*")):
            if path.is_file() and not {"__pycache__", "full_course"} & set(path.relative_to(parent).parts):
                files[path.relative_to(parent).as_posix()] = path.read_bytes()
    for entry in installed.files or ():
        is_metadata = entry.name in ("METADATA", "WHEEL", "entry_points.txt") or "licenses" in entry.parts
        if entry.parts[0].endswith(".dist-info") and is_metadata:
            files[entry.as_posix()] = entry.read_binary()
    return files
