"""Exports in; a page and a table out."""

import csv
import json
from pathlib import Path

import pytest

from playground.report import read_class, summarise_class
from playground.testing.server import serving
from tests.support import ROOT, block, build, part, playground, verified_course

KINDS = {"guess": "predict", "pick": "choice", "think": "reflect"}
TIME = "2026-03-01T10:00:00.000Z"


def attempt(answer, correct=False, **flags):
    plain = {"at": TIME, "answer": answer, "correct": correct, "revision": "r", "revealed": False, "review": False}
    return plain | flags


def record(block_id, *attempts, hints=(), result=None):
    result = result or ("correct" if attempts[-1]["correct"] else "incorrect")
    return {"id": block_id, "result": result, "attempts": attempts, "hints": [{"number": n} for n in hints]}


def export(learner, *blocks, **changes):
    checkpoints = [{"id": name, "title": f"About {name}", "kind": kind} for name, kind in KINDS.items()]
    lesson = {"id": "a", "title": "A", "status": None, "checkpoints": checkpoints, "blocks": blocks}
    header = {"format": "playground-progress", "version": 1, "course": {"id": "c", "title": "C"}}
    return json.dumps(header | {"learner": learner, "exported": TIME, "lessons": [lesson]} | changes)


def write_class(folder, files):
    (folder / "class").mkdir()
    for name, content in files.items():
        (folder / "class" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / "class"


def report(folder, files):
    result = playground(folder, "report", write_class(folder, files).name)
    assert result.returncode == 0, result.stdout
    with (folder / "report.csv").open(encoding="utf-8-sig", newline="") as table:
        return result.stdout, {row["checkpoint"]: row for row in csv.DictReader(table)}


def test_the_figures_of_a_small_class(tmp_path):
    right = [record("guess", attempt("2", True)), record("pick", attempt(["a"], True))]
    _, rows = report(
        tmp_path,
        {
            "1.json": export("ann", *right, record("think", attempt("Mine", True, revealed=True))),
            "2.json": export("bo", record("guess", attempt("No"), attempt("no "), attempt("2", True), hints=[1, 2, 1])),
            "3.json": export("cy", record("guess", attempt("NO"), attempt("7"), attempt("2", True, review=True))),
            "4.json": export("di", record("guess", attempt("2", True, revealed=True))),
            "5.json": export("ed", record("guess", attempt("2", True, review=True), result="skipped")),
            "6.json": export("flo"),
        },
    )
    expected = {"learners": 6, "lesson_started": 5, "lesson_finished": 1, "tried": 4, "first_try": 1, "solved": 3}
    expected |= {"first_try_rate": 0.25, "skipped": 1, "saw_answer": 1, "used_hints": 1, "hints": 2, "rewrite_rank": 1}
    expected |= {"wrong_1": "No", "wrong_1_learners": 2, "wrong_2": 7, "wrong_2_learners": 1, "wrong_3": ""}
    assert {name: rows["guess"][name] for name in expected} == {name: str(value) for name, value in expected.items()}
    assert [(rows[name]["first_try"], rows[name]["rewrite_rank"]) for name in ("pick", "think")] == [("1", "")] * 2


def test_much_evidence_outranks_one_miss(tmp_path):
    files = {f"{n}.json": export(str(n), record("guess", attempt("x", n < 3))) for n in range(12)}
    files["lone.json"] = export("lone", record("pick", attempt(["b"])))
    summary = summarise_class(*read_class([write_class(tmp_path, files)]))
    assert [figures.checkpoint.id for figures in summary.to_rewrite] == ["guess", "pick"]


def test_bad_files_are_named_and_the_rest_counted(tmp_path):
    good = export("ann", record("guess", attempt("2", True)))
    bad = {
        "b-copy.json": (good, "a duplicate of"),
        "older.json": (export("ann", exported="2026-03-01T11:00:00+02:00"), "older than"),
        "cut.json": (good[:-30], "not complete JSON"),
        "empty.json": ("", "not complete JSON"),
        "deep.json": ("[" * 200_000, "not complete JSON"),
        "photo.json": (b"\xff\xd8\xff\xe0", "not UTF-8"),
        "all.zip": (b"PK\x03\x04", "unzip it"),
        "list.json": ("[]", "not an export"),
        "edited.json": (good.replace('"correct": true', '"correct": "yes"'), "damaged at lessons.0.blocks.0.attempts"),
        "v0.json": (export("x", version=0), "older or unknown format"),
        "v2.json": (export("x", version=2), "newer format"),
        "other.json": (export("x", course={"id": "other", "title": "O"}), "another course"),
    }
    files = {"a.json": good, "notepad.txt": export("bo").encode("utf-16")}
    output, rows = report(tmp_path, files | {name: content for name, (content, _) in bad.items()})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for name, (_, reason) in bad.items():
        [line] = [line for line in output.splitlines() if line.startswith(f"left out {str(Path('class', name))!r}")]
        assert (reason in line, name in page) == (True, True)
    assert (rows["guess"]["learners"], rows["guess"]["first_try"]) == ("2", "1")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [("class/bad.json", 1), ("missing.json", 2), ("class --course other", 1), ("--html class/a.json class", 2)],
)
def test_a_report_that_cannot_be_made_writes_nothing(tmp_path, arguments, status):
    folder = write_class(tmp_path, {"a.json": export("ann"), "bad.json": "{"})
    result = playground(tmp_path, "report", *arguments.split())
    assert (result.returncode, "Traceback" in result.stdout) == (status, False)
    assert (list(tmp_path.iterdir()), (folder / "a.json").read_text()) == ([folder], export("ann"))


def test_learners_text_stays_text_and_the_page_stands_alone(tmp_path, visit):
    answers = ["<img src=x onerror=alert(1)>{{ 7 * 7 }}", "=1+1;@A1", "\ud83d\0 " + "long" * 500]
    files = {f"{n}.json": export(str(n), record("guess", attempt(answer))) for n, answer in enumerate(answers)}
    _, rows = report(tmp_path, files)
    assert [rows["guess"]["wrong_1"], rows["guess"]["wrong_2"]] == [answers[0], "'=1+1;'@A1"]
    with serving(tmp_path) as address:
        visitor = visit(address, viewport={"width": 375, "height": 700})
        page = visitor.open("report.html")
        assert page.locator(".rewrite code").all_text_contents()[:2] == answers[:2]
        assert visitor.requests == [f"{address}report.html"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
        assert page.evaluate("axe.run().then(({violations}) => violations.map(({id}) => id))") == []


def test_a_real_export_from_the_browser(tmp_path, visit):
    lesson = (
        block("predict", "guess", "print(2)", rest=part("hint", "Count"))
        + block("choice", "pick", rest="- [x] a\n- [ ] b\n  > No.")
        + "/// progress\n///\n"
    )
    with serving(build(verified_course(tmp_path, {"lessons/index.md": lesson}))) as address:
        visitor = visit(address)
        page = visitor.open()
        guess, pick = visitor.block("guess"), visitor.block("pick")
        guess.button("Hint").click()
        for answer, result in (("3", "incorrect"), ("2", "correct")):
            guess.textbox("Your prediction").fill(answer)
            guess.button("Check").click()
            guess.expect_result(result)
        pick.root.get_by_role("radio", name="a", exact=True).check()
        pick.button("Check").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Export progress").click()
        _, rows = report(tmp_path, {"real.json": download.value.path().read_bytes()})
    columns = ("first_try", "solved", "hints", "wrong_1", "lesson_finished")
    assert [[row[name] for name in columns] for row in rows.values()] == [
        ["0", "1", "1", "3", "1"],
        ["1", "1", "0", "", "1"],
    ]
