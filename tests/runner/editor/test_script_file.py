import codecs
import random
from pathlib import Path

import pytest
from support import write

from metricrig.editor.script_file import open_script, save_script
from metricrig.parser.common.writing import FileChanged


def edited(content, change):
    path = write("m.js", content)
    opened = open_script(path)
    saved, is_converted = save_script(path, change(opened.text), opened.version)
    assert saved == open_script(path)
    return path.read_bytes(), is_converted


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "cp1252")],
)
def test_one_edited_line_changes_no_other_byte(mark, encoding):
    text = "// café\r\nvar a = 1;\nvar b = 2;\rvar c = 3;\r\n\r\nlast"
    saved = edited(mark + text.encode(encoding), lambda old: old.replace("a = 1", "a = 'é'"))
    assert saved == (mark + text.replace("a = 1", "a = 'é'").encode(encoding), False)


def test_a_new_line_ends_as_most_do():
    assert edited(b"a\r\nb\nc\r\n", lambda old: f"new\n{old}end\n")[0] == b"new\r\na\r\nb\nc\r\nend\r\n"


def test_a_letter_that_the_encoding_lacks_converts_the_file():
    assert edited("// café".encode("cp1252"), lambda old: old + " α") == ("// café α".encode("utf-8-sig"), True)


def test_any_edit_of_any_mixture_reads_back_as_typed():
    chance = random.Random(0)
    for _ in range(200):
        before = "".join(chance.choices(["a", "b", "\n", "\r", "\r\n"], k=12)).encode()
        typed = "".join(chance.choices(["a", "b", "\n"], k=12))
        assert edited(before, lambda old: old)[0] == before
        edited(before, lambda _, typed=typed: typed)
        assert open_script(Path("m.js")).text == typed


def test_a_file_that_has_changed_is_left_alone():
    opened = open_script(write("m.js", "mine"))
    with pytest.raises(FileChanged):
        save_script(write("m.js", "theirs"), "mine, edited", opened.version)
    assert Path("m.js").read_text() == "theirs"
