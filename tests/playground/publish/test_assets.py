"""The files that the engine adds to a site."""

import io
import json
import zipfile

from playground.publish.assets import collect_assets
from playground.publish.offline import LIST, write_offline_list
from tests.support import block, checked, write_course


def test_a_folder_that_lessons_share_is_compressed_once_and_is_in_every_download(tmp_path, monkeypatch):
    files = {"examples/data/big.csv": "row\n" * 1000, "examples/small/tool.py": ""}
    for name, uses in {"a": "[data]", "b": "[data, small]", "c": "[small, data]"}.items():
        files[f"lessons/{name}.md"] = f"---\nuses: {uses}\n---\n" + block("run", "x", "print(1)")
        files[f"examples/{name}/agent.py"] = ""
    course, _ = checked(tmp_path, files)
    written, write = [], zipfile.ZipFile.writestr
    monkeypatch.setattr(
        zipfile.ZipFile,
        "writestr",
        lambda self, entry, *rest: written.append(entry.filename) or write(self, entry, *rest),
    )
    archives = {name: data for name, data in collect_assets(course).files.items() if "/downloads/" in name}
    assert (len(archives), written.count("data/big.csv")) == (3, 1)
    archive = zipfile.ZipFile(io.BytesIO(archives["assets/playground/downloads/c+small+data.zip"]))
    own = ["c/agent.py", "c/cells/cell-x.py", "c/outputs/x.txt", "c/run_cell.py"]
    assert sorted(archive.namelist()) == [*own, "data/big.csv", "small/tool.py"]
    assert (archive.testzip(), archive.read("data/big.csv")) == (None, b"row\n" * 1000)


def test_the_offline_list_leaves_out_what_hosts_hide(tmp_path):
    hidden = ["_headers", "_redirects", "_worker.js/index.js", "CNAME", ".nojekyll", "a.js.map"]
    write_course(tmp_path, dict.fromkeys([*hidden, "index.html", "notes/_headers"], ""))
    write_offline_list(tmp_path)
    listed = [file["path"] for file in json.loads((tmp_path / LIST).read_text())["files"]]
    assert listed == ["index.html", "mkdocs.yml", "notes/_headers"]
