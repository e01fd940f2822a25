"""The smallest real PDF and DOCX files, and the terminal command."""

import io
import subprocess
import sys
import zipfile
import zlib

from tests.support import ROOT

HANDBOOK = ROOT / "examples/measuring/docs"
QUESTIONS = ROOT / "examples/measuring/questions.csv"

HELVETICA = "/Subtype /Type1 /BaseFont /Helvetica"
# Holds no Unicode of its own, so it can be read only with one of pdf.js's tables.
JAPANESE = (
    "/Subtype /Type0 /BaseFont /Ryumin-Light /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font "
    "/Subtype /CIDFontType0 /BaseFont /Ryumin-Light /FontDescriptor << /FontName /Ryumin-Light /Flags 4 >> "
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>]"
)


def pdf(text, font=HELVETICA, padding=0):
    content = zlib.compress(b"BT /F 12 Tf 20 700 Td <%s> Tj ET" % text.hex().encode() + b" " * padding, 1)
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F 5 0 R>> >> >>",
        b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (len(content), content),
        b"<< /Type /Font %s >>" % font.encode(),
    ]
    body, table = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, value in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, value)
    return body + table + b"trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % len(body)


def docx(*lines, padding=0):
    runs = "<w:br/>".join(f"<w:t>{line}</w:t>" for line in lines)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body><w:p><w:r>{runs}</w:r></w:p></w:body></w:document>{' ' * padding}",
        )
    return packed.getvalue()


def evaluate(*arguments, bare=False, **options):
    flags = ["-S"] if bare else []  # -S: nothing installed
    command = [sys.executable, *flags, "-m", "ragkit", "eval", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT / "examples", capture_output=True, encoding="utf-8", **options)
