import pytest

from tests.support import ROOT, command


@pytest.mark.parametrize("path", sorted((ROOT / "tests").rglob("*.test.ts")), ids=lambda path: path.name)
def test_in_node(path, tmp_path):
    script = tmp_path / "test.mjs"
    options = ["--bundle", "--platform=node", "--format=esm", f"--outfile={script}"]
    for arguments in ([ROOT / "node_modules/.bin/esbuild", path, *options], ["node", script]):
        result = command(ROOT, *arguments)
        assert result.returncode == 0, result.stdout
    assert "pass 0" not in result.stdout
