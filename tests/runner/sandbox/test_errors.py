"""An error shows the user's own file, line and column."""

import pytest
from support import cli, codes, record, run, script, write


def place(result):
    return result.error.kind, result.error.file, result.error.line


@pytest.mark.parametrize(
    "source",
    [
        "(function runScript(currentInputs, context) {\nvar a = null;\na.b;\n})(currentInputs, context);",
        "var a = null;\n\nreturn a.b;",
        "var a = null;\r\n\r\na.b;",
        "var a = null;\r\ra.b;",
        "function runScript(currentInputs, context) {\nvar a = null;\nreturn a.b;\n}",
        "var a = null;\n[1].forEach(function () {\na.b; });",
        "var a;\n\nJSON.parse('{');",
        "var a;\n\nthrow 'text';",
        "var a;\n\nthrow {code: 1};",
        "try {\n\nnull.b;\n} catch (e) {\nthrow e; }",
    ],
)
def test_an_exception_is_at_the_users_line(source):
    assert place(run(source)) == ("exception", "m.js", 3)


def test_the_column_counts_characters_of_the_original_line():
    line = "try { throw 'é日本' } catch (e) { } missing();"
    error = run(script(line)).error
    assert (error.line, error.column, error.source_line) == (4, line.index("missing") + 1, line)
    assert error.message == 'ReferenceError: "missing" is not defined.'


@pytest.mark.parametrize(
    ("source", "line"),
    [("var a = 1;\nvar b = ;", 2), ("return 1;\n}", 2), ("if (true) {\nreturn 1;", 2), ("let a;\nlet a;", 2)],
)
def test_a_syntax_error_is_at_the_users_line(source, line):
    assert place(run(source)) == ("syntax", "m.js", line)


def test_a_script_cant_close_the_wrapper_around_it():
    assert run("return 1; }); (function () {").error.kind == "syntax"


def test_rhino_syntax_gets_its_replacement():
    error = run(script("for each (var m in payload.executionMessages) {}")).error
    assert (error.kind, error.line) == ("syntax", 4)
    assert "forEach" in error.message


def test_a_caught_error_has_the_users_line_as_on_rhino():
    result = run(script("try { null.a; } catch (e) { var at = e.fileName + ':' + e.lineNumber; }", value="at"))
    assert result.indicators[0].value == "m.js:4"


def test_a_catch_cant_hide_an_unknown_name():
    result = run(script("try { new Helper(); } catch (e) { gs.error(e.message); }"))
    assert (result.score, codes(result)) == (1, [("unknown-name", 4)])
    assert result.logs[0].message == '"Helper" is not defined.'


def test_the_panel_shows_the_excerpt_and_the_log_before_it():
    write("m.js", script("gs.info('so far'); payload.nothing.here;"))
    output = cli("run", "m.js", write("run.json", record()), status=1).stdout
    assert "info  so far" in output
    assert "m.js:4:20: exception" in output
    assert "    4 | gs.info('so far'); payload.nothing.here;\n      |                    ^\n" in output
    assert output.endswith("Failed: exception\n")


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("var é = []; é.fitler(function () { return String(1); });", "é.fitler"),
        ("[].map(String)\n.fitler(payload.executionInputs);", "fitler"),
        ("[1].map(function () { payload.go(); });", "payload.go"),
        ("String(payload.go(1));", "payload.go or String"),
        ("new Math.Thing();", "Math.Thing"),
    ],
)
def test_what_is_not_a_function_is_named(body, named):
    assert run(script(body)).error.message == f"TypeError: {named} is not a function."


def test_a_caught_error_names_what_is_not_a_function():
    body = "var reason; try { payload /* it */ .trim(); } catch (e) { reason = e.message + ' ' + e; }"
    expected = "payload.trim is not a function."
    assert run(script(body, value="reason")).indicators[0].value == f"{expected} TypeError: {expected}"


def test_an_exception_inside_an_include_names_the_metrics_line_too():
    write("Util.js", "function Util() {\n  [1].forEach(function () { null.x; });\n}")
    error = run(script("\nUtil();"), includes=["Util.js"]).error
    assert (error.file, error.line) == ("Util.js", 2)
    assert error.message.endswith("\nThe include was called from m.js:5.")


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("var word = \u2018VPN\u2019;", "curly quote"),
        ('var word = "VPN\u201d;', "curly quote"),
        ("var n = 2 \u2013 1;", "U+2013, en dash"),
        ("var n =\u200b 1;", "U+200B, zero width space"),
    ],
)
def test_a_pasted_character_is_named(code, named):
    error = run(script(code)).error
    assert (error.kind, error.line, named in error.message) == ("syntax", 4, True)
