"""GlideSysAttachment and GlideTextReader."""

import base64
import gzip

import pytest
from support import write
from support.glide import ONE, SCOPE, TWO, failure, value

NOTES, LOG, PHOTO = ("e" * 31 + digit for digit in "123")
ROWS = [
    {"sys_id": NOTES, "table_name": "incident", "table_sys_id": ONE, "file_name": "a.txt", "content": "é\r\n\nb\n"},
    {"sys_id": LOG, "table_name": "problem", "table_sys_id": ONE, "file_name": "log.txt", "compressed": "true"},
    {"sys_id": PHOTO, "table_name": "incident", "table_sys_id": TWO, "file_name": "photo.png"},
]
SETTINGS = {"tables": {"sys_attachment": ROWS}}
FILES = f"var files = new GlideSysAttachment(), r = files.getAttachments('incident', '{ONE}'); r.next();; "


def lines_of(sys_id):
    return (
        f"var reader = new GlideTextReader(new GlideSysAttachment().getContentStream('{sys_id}')), lines = [], line; "
        "while ((line = reader.readLine()) != null) lines.push(line)"
    )


def exported(*chunks):
    """An XML export of the log, whose chunks are listed last first."""
    rows = [
        f'<sys_attachment_doc action="INSERT_OR_UPDATE"><data>{base64.b64encode(chunk).decode()}</data>'
        f'<position>{position}</position><sys_attachment display_value="log.txt">{LOG}</sys_attachment>'
        f"<sys_id>{position:032x}</sys_id></sys_attachment_doc>"
        for position, chunk in enumerate(chunks)
    ]
    write("export.xml", f"<unload>{''.join(reversed(rows))}</unload>")
    return "export.xml"


def test_a_records_attachments_are_listed_and_read():
    code = FILES + "[r.getRowCount(), r.getValue('file_name'), files.getContent(r), files.getContentBase64(r)]"
    assert value(code, settings=SETTINGS, scope=SCOPE) == [1, "a.txt", "é\r\n\nb\n", "w6kNCgpiCg=="]


def test_get_content_is_undefined_in_global_scope():
    assert value(FILES + "typeof files.getContent(r)", settings=SETTINGS, warns="scope-unsupported") == "undefined"


def test_a_stream_is_read_by_lines():
    assert value(lines_of(NOTES) + ";; lines", settings=SETTINGS) == ["é", "", "b"]


def test_content_comes_from_the_chunks_of_an_export():
    data = gzip.compress(b"one\ntwo")
    chunks = [data[start : start + 2] for start in range(0, len(data), 2)]
    assert len(chunks) > 10
    assert value(lines_of(LOG) + ";; lines", settings=SETTINGS, tables=exported(*chunks)) == ["one", "two"]


def test_a_missing_chunk_fails():
    tables = exported(gzip.compress(b"one\ntwo")[:15])
    assert "damaged or incomplete" in failure(lines_of(LOG), settings=SETTINGS, tables=tables).message


def test_more_than_get_content_gives_fails():
    code = f"var r = new GlideRecord('sys_attachment'); r.get('{LOG}'); new GlideSysAttachment().getContent(r)"
    tables = exported(gzip.compress(bytes(6_000_000)))
    assert "larger than 5 MB" in failure(code, settings=SETTINGS, tables=tables, scope=SCOPE).message


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (lines_of(PHOTO), "lack the content of the attachment 'photo.png'"),
        (lines_of(TWO), "no fixture of sys_attachment has"),
        ("new GlideSysAttachment().write({}, 'a', 'b', 'c')", "doesn't emulate GlideSysAttachment.write"),
        ("new GlideTextReader('text')", "doesn't emulate a stream"),
    ],
)
def test_what_the_fixtures_cannot_tell_fails(code, words):
    assert words in failure(code, settings=SETTINGS).message
