import pytest
from support.linting import codes, lint


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("for each (var x in list) { f(x); }", 1, "forEach"),
        ("try { f(); } catch (e if e instanceof TypeError) {}", 14, "throw e"),
        ("var order = <order><id>1</id></order>;", 13, "E4X"),
        ("var id = order.@id;", 15, "E4X"),
        ("var ids = order..id;", 16, "E4X"),
        ("var twice = function (x) x * 2;", 13, "return"),
        ("var all = [x * 2 for (x in list)];", 11, "filter and map"),
    ],
)
def test_rhino_syntax_says_what_to_write(text, column, words):
    (warning,) = lint(f"// for each (a in b)\n{text}\nvar a = 'catch (e if b)';")
    assert (warning.code, warning.severity, warning.line, warning.column) == ("rhino-syntax", "error", 2, column)
    assert words in warning.message


@pytest.mark.parametrize("text", ["var id = <your id>;", "gr.get(<sys_id>);", "f({table: <TABLE-NAME>, n: 1});"])
def test_a_placeholder_is_named_as_one(text):
    (warning,) = lint(f"var a = '<b>' + (c < d);\n{text}")
    assert (warning.code, warning.line, warning.column) == ("syntax", 2, text.index("<") + 1)
    assert warning.message.startswith(f"{text[text.index('<') : text.index('>') + 1]} is a placeholder")


def test_every_use_of_rhino_syntax_is_listed():
    assert [warning.line for warning in lint("for each (a in b) {}\nf();\nfor each (c in d) {}")] == [1, 3]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("var a = 1;\nvar b = ;", 2),
        ("var a = ; // for each (a in b)", 1),
        ("var a = 'for each (x in y);", 1),
        ("var a = ;\nfor each (a in b) {}", 1),
        ("let a;\nlet a;", 2),
        ("function f() {\nnew Promise();\n", 2),
        ("import a from 'b';", 1),
        ("f(a < b, [...c], 1..toFixed(), d e);", 1),
    ],
)
def test_plain_syntax_error_stands_alone(text, line):
    (warning,) = lint(text, "es5")
    assert (warning.code, warning.severity, warning.line) == ("syntax", "error", line)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "// Only a comment",
        "var text = a" + " + a" * 5000 + ";",
        "var a = [];\na" + ".slice()" * 3000 + ".includes(1);",
        "var a0 = [];" + "".join(f"var a{n + 1} = a{n}.concat(a{n});" for n in range(2000)) + "a2000.includes(1);",
        "function f() { return g(); } function g() { return f(); } var a = b, b = a; a.includes(f().includes(1));",
    ],
    ids=["empty", "comment", "long sum", "long chain", "many variables", "cycles"],
)
def test_extreme_script(text):
    assert set(codes(text, "es5", "x_acme", is_include=False)) <= {"off-template"}
