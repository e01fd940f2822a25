"""A build removes only what a build wrote, and the last site stays until the new one is whole."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from playground.publish import site_folder
from tests.support import CONFIG, block, build, command, playground, replace_in, verified_course, wait_until

COURSE = {
    "lessons/index.md": "# First\n\n" + block("run", "x", "print(WORD)"),
    "lessons/old.md": "# Old",
    "examples/index/agent.py": "WORD = 'word'\n",
}
BUILDS = {
    "playground": ["playground", "build"],
    "mkdocs": ["mkdocs", "build"],
    "zensical": ["playground", "build", "--zensical"],
}
# Stops the build with the site all but written, for as long as the file `hold` exists.
PAUSE = """\
import pathlib, time

def on_post_build(config):
    pathlib.Path("paused").touch()
    while pathlib.Path("hold").exists():
        time.sleep(0.02)
"""


@pytest.fixture
def course(tmp_path):
    return verified_course(tmp_path, COURSE)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(course, *arguments):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, "-m", *arguments], cwd=course, **options)


def paused_build(course, *arguments):
    (course / "mkdocs.yml").write_text(CONFIG + "hooks: [pause.py]\n")
    (course / "pause.py").write_text(PAUSE)
    (course / "hold").touch()
    process = start(course, *arguments)
    wait_until(lambda: (course / "paused").exists() or process.poll() is not None)
    return process


@pytest.mark.parametrize("tool", BUILDS)
@pytest.mark.parametrize("site_dir", ["home", "examples", "examples/new", "examples/index", "link"])
def test_a_folder_of_other_files_is_refused(course, tool, site_dir):
    (course / "home").mkdir()
    for name in ("cv.pdf", "sitemap.xml"):
        (course / "home" / name).write_text("mine")
    (course / "link").symlink_to("examples")
    replace_in(course / "mkdocs.yml", "site_dir: public", f"site_dir: {site_dir}")
    before = contents(course)
    result = command(course, sys.executable, "-m", *BUILDS[tool])
    assert (result.returncode, "Name a new or empty folder" in result.stdout) == (1 if tool == "mkdocs" else 2, True)
    assert contents(course) == before


@pytest.mark.parametrize("tool", BUILDS)
def test_a_rebuild_drops_its_own_stale_files_and_keeps_the_rest(course, tool):
    site = build(course)
    mine = {"cv.pdf": b"cv", "assets/photo.jpg": b"photo", ".git/HEAD": b"head", "CNAME": b"name"}
    for name, data in mine.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_bytes(data)
    (course / "lessons/old.md").rename(course / "lessons/new.md")
    for _ in range(2):
        assert command(course, sys.executable, "-m", *BUILDS[tool]).returncode == 0
    assert mine.items() <= contents(site).items()
    assert ((site / "old").exists(), (site / "new/index.html").exists()) == (False, True)


@pytest.mark.parametrize("name", ["index.html", "new/index.html", "new", "new/index.html/notes.txt"])
def test_a_page_never_replaces_someone_elses_file(course, name):
    site = build(course)
    (site / name).parent.mkdir(parents=True, exist_ok=True)
    (site / name).write_text("mine")
    (course / "lessons/new.md").write_text("# New")
    before = contents(site)
    result = playground(course, "build")
    assert (result.returncode, f"would replace {site / name}," in result.stdout) == (1, True)
    assert contents(site) == before


def test_a_file_of_the_last_build_may_become_a_folder_and_back(course):
    (course / "lessons/data").write_text("a file")
    site = build(course)
    (course / "lessons/data").rename(course / "lessons/data.md")
    assert (build(course) / "data/index.html").is_file()
    (course / "lessons/data.md").rename(course / "lessons/data")
    assert (build(course), (site / "data").read_text()) == (site, "a file")


def test_a_site_without_its_hidden_record_is_known_by_its_offline_list(course):
    site = build(course)
    (site / site_folder.RECORD).unlink()
    (site / "cv.pdf").write_text("mine")
    (course / "lessons/old.md").unlink()
    build(course)
    assert contents(site).keys() == contents(build(course, "-d", "fresh").with_name("fresh")).keys() | {"cv.pdf"}


@pytest.mark.parametrize("theme", ["material", "mkdocs"])
def test_a_site_that_plain_mkdocs_built_is_built_over(course, theme):
    plain = f"site_name: Plain\ndocs_dir: lessons\nsite_dir: public\ntheme: {theme}\n"
    (course / "plain.yml").write_text(plain)
    (course / "mkdocs.yml").write_text(plain + "plugins: [search, playground]")
    for _ in ("before any build of the course", "after one"):
        assert command(course, sys.executable, "-m", "mkdocs", "build", "-f", "plain.yml").returncode == 0
        (course / "public/cv.pdf").write_text("mine")
        site = build(course)
        assert ("data-cell" in (site / "index.html").read_text(), (site / "cv.pdf").read_text()) == (True, "mine")


def test_an_edited_record_removes_nothing_outside_the_site(course):
    site = build(course)
    (site / "link").symlink_to(course / "lessons")
    record = json.loads((site / site_folder.RECORD).read_text())
    record["files"] += [
        [name, None] for name in ("../mkdocs.yml", str(course / "examples/index/agent.py"), "link/old.md")
    ]
    (site / site_folder.RECORD).write_text(json.dumps(record))
    build(course)
    assert all((course / name).exists() for name in ["mkdocs.yml", *COURSE])


@pytest.mark.parametrize(
    ("tool", "stop"),
    [("playground", "SIGINT"), ("mkdocs", "SIGINT"), ("playground", "SIGHUP"), ("playground", "SIGKILL")],
)
def test_an_interrupted_rebuild_leaves_the_old_site_and_the_next_one_works(course, terminal_signals, tool, stop):
    site = build(course)
    before = contents(site)
    replace_in(course / "lessons/index.md", "First", "Second")
    with paused_build(course, *BUILDS[tool]) as process:
        process.send_signal(signal.Signals[stop])
        assert "Traceback" not in process.stdout.read()
    left = {name: data for name, data in contents(site).items() if stop != "SIGKILL" or site_folder.STAGE not in name}
    assert left == before
    (course / "hold").unlink()
    assert "Second" in (build(course) / "index.html").read_text()
    assert not (site / site_folder.STAGE).exists()


def test_ctrl_c_waits_while_the_files_are_moved(tmp_path, terminal_signals, monkeypatch):
    replace = Path.replace

    def interrupted(path, target):
        signal.raise_signal(signal.SIGINT)
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with site_folder.staging(tmp_path / "site", tmp_path / "course") as stage:
        for name in ("a.html", "b.html"):
            (stage / name).touch()
        with pytest.raises(KeyboardInterrupt):
            site_folder.publish(stage)
    assert sorted(contents(tmp_path / "site")) == [site_folder.RECORD, "a.html", "b.html"]


def test_a_broken_link_leaves_the_old_site(course):
    before = contents(build(course))
    (course / "lessons/old.md").write_text("[Gone](gone.md)")
    assert playground(course, "build").returncode == 1
    assert contents(course / "public") == before


def test_two_builds_at_once_take_turns(course):
    with paused_build(course, "playground", "build") as first, start(course, "playground", "build") as second:
        waiting = second.stdout.readline()
        (course / "hold").unlink()
        assert (first.wait(), second.wait(), "Waiting for another build" in waiting) == (0, 0, True)
    listed = json.loads((course / "public/playground-offline.json").read_text())["files"]
    assert {"index.html", *(file["path"] for file in listed)} <= contents(course / "public").keys()
