import pytest

from ragkit.lab import limits
from ragkit.lab.documents import read_document, read_documents
from ragkit.lab.limits import TooLarge


def test_html_gives_what_a_reader_sees():
    page = (
        "<title>Pay</title><style>p {}</style><script>let a = '<p>no'</script><!-- no --><![if !vml]><![odd]>"
        "<h1>Sal<b>ary</b></h1><p>Paid\n monthly &amp; on&nbsp;time<table><tr><td>a</td><td>b</td></table>"
    )
    assert read_document("pay.HTML", page.encode()) == "Pay\nSalary\nPaid monthly & on time\na b"


@pytest.mark.parametrize(("text", "encoding"), [("Сколько отпуска", "windows-1251"), ("休暇は何日ですか", "shift_jis")])
def test_another_code_page_is_read_if_declared_or_not(text, encoding):
    assert read_document("a.html", f'<meta charset="{encoding}"><p>{text}'.encode(encoding)) == text
    assert read_document("a.txt", text.encode()) == read_document("a.txt", text.encode("utf-16")) == text
    assert read_document("a.txt", text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "“naïve”"),
        ("iso-8859-9", "cp1254", "“Yıllık”"),
        ("iso-8859-2", "iso8859-2", "gęślą"),
        ("Shift_JIS", "cp932", "①休暇"),
        ("gb2312", "gbk", "朱镕基"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-2022-jp", "iso2022_jp", "休暇"),
        ("windows-874", "cp874", "พักร้อน"),
    ],
)
def test_a_declared_charset_means_what_it_does_to_a_browser(label, encoding, text):
    assert read_document("a.html", f'<meta charset="{label}"><p>{text}</p>'.encode(encoding)) == text


@pytest.mark.parametrize("charset", ["nonsense", "base64", "utf-16"])
def test_a_charset_that_cannot_be_right_is_passed_over(charset):
    assert read_document("a.html", f"<meta charset={charset}>café noir".encode("cp1252")) == "café noir"


def test_every_file_in_a_folder_is_read_or_named(tmp_path):
    files = {"sub/a.md": b"# A", "empty.txt": b" \n", "b.pdf": b"%PDF-", "c.png": b"", "d.txt": b"\0\1\2\0\0"}
    for name, data in (files | {".git/config.txt": b"x", "~$lock.docx": b"x"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    documents, skipped = read_documents(tmp_path)
    assert documents == {"sub/a.md": "# A"}
    assert list(skipped) == ["b.pdf", "c.png", "d.txt", "empty.txt", "gone.txt"]
    assert "has no text" in skipped["empty.txt"]


def test_the_text_in_markup_counts_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT", 10)
    (tmp_path / "a.html").write_text("<html><p>123456</p></html>")
    assert read_documents(tmp_path)[0] == {"a.html": "123456"}
    (tmp_path / "b.txt").write_text("12345")
    with pytest.raises(TooLarge):
        read_documents(tmp_path)
