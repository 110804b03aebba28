"""Setting and clearing one label loses nothing else."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write

from metricrig.batch.labels.editing import editing_labels
from metricrig.batch.labels.reading import LabelsFile
from metricrig.batch.scored import Label
from metricrig.parser.common.errors import FileError
from metricrig.parser.execution import Execution
from metricrig.parser.identity import Identity

PATH = Path("m.labels.csv")
PASS = Label(should_pass=True)


def execution(id, envelope="{}"):
    return Identity(Execution(id=id, envelope=envelope, source="runs.json"))


def set_label(path, execution, label, note):
    with editing_labels(path, note) as table:
        table.set(execution, label)


def after(before, id, label):
    """The file's bytes after the change, and what was announced."""
    notes = []
    write(PATH, before)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("metricrig.parser.identity.is_plan_id", lambda _: True)  # A plan's row has no digest.
        set_label(PATH, execution(id), label, notes.append)
    return PATH.read_bytes(), notes


@pytest.mark.parametrize(
    ("before", "label", "expected"),
    [
        ("", PASS, "\ufeffexecution,label,note\r\nb,pass,\r\n"),
        ("execution,label\na,YES", PASS, "execution,label\na,YES\nb,pass\n"),
        ("execution,label\nb,no\na,maybe\n", Label(True, "Why"), "execution,label,note\nb,pass,Why\na,maybe\n"),
        (
            'sep=;\r\nMay\r\n"Who";Execution; Label ;Note\r\n"Al";"a";1;"x\ny"\r\n\r\nBo;b;0;old\n;;;\r\n',
            Label(True, "a; b, c"),
            'sep=;\r\nMay\r\n"Who";Execution; Label ;Note\r\n"Al";"a";1;"x\ny"\r\n\r\nBo;b;pass;"a; b, c"\n;;;\r\n',
        ),
        ("execution, label, note\nb, no, x\n", Label(True, "=1+1"), "execution, label, note\nb, pass, '=1+1\n"),
        ("execution,label\nb,no\nb,0\n", PASS, "execution,label\nb,pass\nb,pass\n"),
        ("execution,label,note\nb,no,x\na,no,\n", None, "execution,label,note\na,no,\n"),
        ("execution,label,note,who\nb,no,x,Al\n", None, "execution,label,note,who\nb,,,Al\n"),
        ("execution,label,note\nb,,Unsure\n", None, "execution,label,note\nb,,Unsure\n"),
        ("execution,label,note\nb,,Unsure\n", PASS, "execution,label,note\nb,pass,Unsure\n"),
        ("execution,label,note\nb,,Unsure\n", Label(True, "Sure"), 'execution,label,note\nb,pass,"Unsure\nSure"\n'),
        ("execution,label\na,no\n", None, "execution,label\na,no\n"),
    ],
)
def test_only_the_executions_row_changes(before, label, expected):
    assert after(before, "b", label) == (expected.encode(), [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_stays(encoding):
    before = "execution\tlabel\tnote\r\na\tpass\tcafé\r\n"
    assert after(before.encode(encoding), "b", Label(False, "naïve")) == (
        (before + "b\tfail\tnaïve\r\n").encode(encoding),
        [],
    )


def test_a_character_that_the_encoding_lacks_converts_the_file_and_says_so():
    before = "execution,label,note\na,pass,café\n"
    data, (note,) = after(before.encode("cp1252"), "b", Label(True, "α"))
    assert (data, "is now in UTF-8" in note) == ((before + "b,pass,α\n").encode("utf-8-sig"), True)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(note=st.text(' ,;|\t"\n=-aé😀\u2028', max_size=8), separator=st.sampled_from(",;\t"))
def test_any_note_is_read_back(note, separator):
    after("execution,label,note\r\na,fail,kept\r\n".replace(",", separator), "-b", Label(True, note))
    labels = LabelsFile(PATH)
    assert [labels.label_of(execution(id)) for id in ("a", "-b")] == [Label(False, "kept"), Label(True, note)]


def test_the_label_of_an_execution_that_has_moved_is_not_written_over():
    first, second = execution("runs#1", '{"a": 1}'), execution("runs#1", '{"a": 2}')
    set_label(PATH, first, Label(True, "first"), print)
    assert LabelsFile(PATH).label_of(second) is None
    set_label(PATH, second, Label(False, "second"), print)
    assert [LabelsFile(PATH).label_of(one).note for one in (first, second)] == ["first", "second"]


def test_labels_that_are_set_at_once_are_all_kept():
    executions = [execution(f"r{n}") for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda one: set_label(PATH, one, PASS, print), executions))
    assert list(map(LabelsFile(PATH).label_of, executions)) == [PASS] * 12


@pytest.mark.parametrize("before", [None, "execution,label\na,pass\n"])
def test_what_another_program_saves_while_a_label_is_being_set_is_left_alone(before):
    def save_meanwhile():
        with editing_labels(PATH, print) as table:
            table.set(execution("b"), PASS)
            write(PATH, theirs)

    theirs = "execution,label,note\na,pass,Theirs\n"
    if before:
        write(PATH, before)
    with pytest.raises(FileError, match="has changed since it was read"):
        save_meanwhile()
    assert (PATH.read_text(), list(Path().iterdir())) == (theirs, [PATH])


def test_clearing_makes_no_file():
    set_label(PATH, execution("a"), None, print)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("execution,category\na,b\n", "needs the columns"),
        ('execution,label\na,"pass\n', "never closed"),
        (None, "workbook"),
    ],
)
def test_a_file_that_isnt_understood_is_left_as_it_was(content, message):
    write(PATH, content) if content else openpyxl.Workbook().save(PATH)
    before = PATH.read_bytes()
    with pytest.raises(FileError, match=message):
        set_label(PATH, execution("a"), PASS, print)
    assert PATH.read_bytes() == before
