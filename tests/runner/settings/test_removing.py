"""Deleting a case from a suite's file, and putting it back."""

import re
from pathlib import Path

import pytest
from support import kept_copies, write

from metricrig import MetricrigError
from metricrig.parser.common.replaced import keeping
from metricrig.settings.appending import with_cases
from metricrig.settings.removing import put_back, remove_case

FILE = Path("m.metric.yaml")
GONE, STAYS = (f"{{name: {name}, parser: error, expect: snapshot}}" for name in ("gone", "stays"))


def remove(name="gone", line=0):
    with keeping(lambda _: None):
        return remove_case(FILE, name, line, "Generated.")


@pytest.mark.parametrize(
    "text",
    [
        f"cases:\n«  - {GONE}\n»",
        f"cases:\n«- {GONE}»",
        f"cases: # Ours.\n  # The refunds.\n«  - {GONE} # Why.\n»  # Of the next.\n  - {STAYS}\n",
        f"cases:\n  - {STAYS}\n«\n  # Generated. Runs `x`\n  - {GONE}\n»\n  # Generated. Runs `y`\n  - {{name: z}}\n",
        f"cases:\n  - {STAYS}\n    # Of the first.\n«  -\n    name: gone\n    # inputs: {{}}\n»\n# Seed.\nseed:  1\n",
        f"cases:\n«- name: gone\n  calls:\n  - name: A\n  expect:\n    value: |\n      - a\n      # b\n»- {STAYS}\n",
        "cases:\n- name: stays\n  calls:\n  - name: A\n«- name: gone\n  plan:\n»- {name: z}\n...\n",
        f"tables: &t {{}}\ncases:\n«- name: 'gone'\n  tables: *t\n»- {STAYS}\n",
        f"cases: [«{GONE}»]  # Few.\n",
        f"cases: [«{GONE}, »{STAYS}]\n",
        f"{{cases: [{STAYS}«,\n  {GONE}»], seed: 1}}",
        f"description: 😀 é\ncases:\n«- {GONE}\n»- {STAYS}\n",
    ],
)
@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
def test_every_other_byte_stays_and_the_case_can_come_back(text, line_end, encoding):
    text = text.replace("\n", line_end)
    original = write(FILE, re.sub("[«»]", "", text).encode(encoding)).read_bytes()
    removal = remove()
    assert FILE.read_bytes() == re.sub("(?s)«.*»", "", text).encode(encoding)
    assert kept_copies() == {FILE.name: original}
    put_back(FILE, removal)
    assert FILE.read_bytes() == original


@pytest.mark.parametrize("text", [f"cases:\n  - {STAYS}\n", f"cases: [{STAYS}]\n", "cases:\nseed: 1\n"])
def test_deleting_a_generated_case_leaves_the_file_as_it_was_before(text):
    write(FILE, text)
    with_cases(FILE, [{"name": "gone", "calls": [], "expect": {"score": 1}}], ["Generated. Runs `x`"]).save()
    remove()
    assert FILE.read_text() == text


def test_a_line_tells_cases_apart_only_where_a_name_does_not():
    write(FILE, "cases:\n- {name: twin, plan: a}\n- {name: twin, plan: b}\n- {plan: c}\n- 7\n- {name: 1.50}\n")
    for name, line in (("1.50", 99), (None, 5), (None, 4), ("twin", 3)):
        remove(name, line)
    assert FILE.read_text() == "cases:\n- {name: twin, plan: a}\n"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"cases:\n- {STAYS}\n", "has changed since"),
        ("seed: 1\n", "has changed since"),
        (f"cases:\n- &first {GONE}\n- {{<<: *first, name: other}}\n", "uses its anchor"),
        (f"properties: {{all: &all [{GONE}]}}\ncases: *all\n", "Delete it yourself"),
    ],
)
def test_what_cannot_be_deleted_safely_is_left_alone(text, why):
    write(FILE, text)
    with pytest.raises(MetricrigError, match=why):
        remove()
    assert FILE.read_text() == text


def test_a_case_is_not_put_back_over_a_later_save():
    write(FILE, f"cases:\n- {GONE}\n")
    removal = remove()
    write(FILE, "seed: 2\n")
    with pytest.raises(MetricrigError, match="has changed since"):
        put_back(FILE, removal)
    assert FILE.read_text() == "seed: 2\n"
