"""Which executions reach the cursor. The four have one to four words, and `|` stands for the cursor."""

import pytest
from support import script
from support.editor import project

from metricrig.script.reach import reach_at
from metricrig.script.source import Script

NAMES = ["one", "two", "three", "four"]
PLACES = {
    "if (n > 2) {|\n  n++;\n} else {\n  n--;\n}": "1234",
    "if (n > 2) {\n  n++;\n|} else {\n  n--;\n}": "12",
    "if (n > 2) {\n  n++;\n} else {|\n}": "12",
    "if (n > 2)\n  n++;\nelse|\n  n--;": "12",
    "if (n > 3) {\n} else if (n| > 1) {\n  n++;\n} else {\n}": "23",
    "if (n > 3) {\n|} else if (n > 1) {\n} else {\n}": "23",
    "if (n > 3) {\n} else if (n > 1) {\n} else {|\n}": "1",
    "|if (n > 3) n++;": "4",
    "if (n > 3) n|++; else n--;": "4",
    "if (n > 3) n++; else n|--;": "123",
    "if (n > 2) {\n  // Long.|\n  n++;\n}": "34",
    "if (n > 2) {\n  n++;\n}|": "34",
    "switch (n) {\ncase 1: break;\n|case 2:\ncase 3:\n  break;\ndefault:\n}": "2",
    "switch (n) {\ncase 1: break;\ncase 2:\ncase 3:|\n  break;\ndefault:\n}": "23",
    "switch (n) {\ncase 1: break;\ndefault:|\n}": "234",
    "try {\n  if (n == 2) throw 1;\n} catch (e) {|\n  n++;\n}": "2",
    "try {\n  if (n == 2) throw 1;\n|} catch (e) {}": "2",
    "try {\n  if (n == 2) throw 1;\n} catch (e) {\n  // Nothing.|\n}": "2",
    "var é = n > 1 ? 'é|' : 'b';": "234",
    "var é = n > 1 ? 'ééé' : |'b';": "1",
    "|var a = n > 1 ? 'a' : 'b';": "1234",
    "var a = n > 1\n|  ? 'a'\n  : 'b';": "234",
    "var a = n > 1 ?\n  'a' :\n  'b';|": "1",
    "var a = (n > 2 ? n == 3 : n == 1) ? 'a|' : 'b';": "13",
    "var a = n > 2 ? (n == 3 ? 'a' : 'b|') : 'c';": "4",
    "var a = n > 2\n|  && n < 9;": "34",
    "function twice(a) {|\n  return 2 * a;\n}\nif (n == 3) twice(n);": "3",
    "var all = {\n|  twice: function (a) {\n    return 2 * a;\n  }\n};\nif (n == 3) all.twice(n);": "3",
    "for (var i = 2; i < n; i++) {\n|\n  gs.info(i);\n}": "34",
    "if (n < 3) return {};\n// From here on, n is large.|\nn++;": "34",
}


def marked(body):
    """The script with this body, and the line and column of its cursor."""
    text = script(f"var n = payload.executionInputs.utterance.split(' ').length;\n{body}")
    before = text[: text.index("|")].split("\n")
    return text.replace("|", ""), len(before), len(before[-1]) + 1


def test_a_branch_is_reached_by_the_executions_that_took_it(edit):
    project()
    editor = edit()
    found = {}
    for body in PLACES:
        text, line, column = marked(body)
        reply = editor.call("reaching", **editor.draft(text), line=line, column=column)
        found[body] = "".join(str(NAMES.index(name) + 1) for name in reply["executions"])
    assert found == PLACES


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("n++;|", "reach line 5"),
        ("if (n) n|++;", "take the if on line 5"),
        ("if (n)\n  n|++;", "reach line 6"),
        ("if (n) {\n} else {|\n}", "take the else on line 6"),
        ("switch (n) {\ndefault:|\n}", "enter the default on line 6"),
        ("try {} catch (e) {|}", "enter the catch on line 5"),
        ("n = n ? 1 : n| + 2;", "take : n + 2 on line 5"),
    ],
)
def test_it_says_what_it_took_the_cursor_for(body, said):
    text, line, column = marked(body)
    assert reach_at(Script("m.js", text), line, column).text == said
