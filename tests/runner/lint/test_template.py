import pytest
from support import script
from support.linting import codes, lint

GOOD = "{value: 'Fine', score: 1, status: 'completed'}"
RESULT = f"{{response: JSON.stringify({{indicatorResponse: [{GOOD}]}})}}"


def template(body):
    return f"(function runScript(currentInputs, context) {{\n{body}\n}})(currentInputs, context);"


def listing(indicators):
    return f"return {{response: JSON.stringify({{indicatorResponse: {indicators}}})}};"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1;", "a plain number"),
        ("var score = 0; if (a) score += 0.5; return score;", "a plain number"),
        ("return a == b;", "a plain boolean"),
        (f"return JSON.stringify({{indicatorResponse: [{GOOD}]}});", "text"),
        ("return {score: 1};", "no response"),
        (f"function done() {{ return {{indicatorResponse: [{GOOD}]}}; }} return done();", "no response"),
        (f"return {{response: {{indicatorResponse: [{GOOD}]}}}};", "JSON.stringify"),
        (f"return {{response: JSON.stringify({{indicators: [{GOOD}]}})}};", "no indicatorResponse"),
        (f"return {{response: JSON.stringify([{GOOD}])}};", "no indicatorResponse"),
        (listing(GOOD), "must be a list"),
        (listing("[{value: 'a', score: 1}]"), "no status"),
        (listing("[{value: 'a', status: 'completed'}]"), "no score"),
        (listing("[{value: 'a', score: a > b, status: 'completed'}]"), "boolean"),
        (listing("[{value: 'a', score: 1, status: a ? 'completed' : 'failed'}]"), "status must be"),
        ("var all = []; all.push({score: 1, status: 'success'}); " + listing("all"), "status must be"),
        (f"function done(status) {{ {listing('[{score: 1, status: status}]')} }} return done('ok');", "status must"),
        (f"if (a) return; return {RESULT};", "returns nothing"),
        (f"try {{ return {RESULT}; }} catch (e) {{ return null; }}", "returns nothing"),
        (f"function main() {{ return {RESULT}; }} main();", "returns nothing"),
        ("output.score = 1;", "output.score"),
    ],
)
def test_off_template(body, words):
    (warning,) = lint(template(body), is_include=False)
    assert (warning.code, warning.severity) == ("off-template", "warning")
    assert words in warning.message
    assert lint(template(body), is_include=True) == []


@pytest.mark.parametrize(
    "text",
    [
        "return currentInputs.a ? 1 : 0;",
        "var score = currentInputs.a ? 1 : 0; score;",
        "({score: 1});",
        "output.score = currentInputs.a.length;",
        "var out = context['AgenticExecutionParserTool.output']; if (typeof out == 'string') out = JSON.parse(out);",
        "(() => 1)();",
    ],
)
def test_bare_script_off_template(text):
    assert codes(text, is_include=False) == ["off-template"]


@pytest.mark.parametrize(
    "text",
    [
        script(),
        f"return {RESULT};",
        f"({RESULT});",
        f"var result; result = {RESULT};",
        f"function spare(context) {{}} ({RESULT});",
        f"function runScript(currentInputs) {{ return {RESULT}; }} runScript(currentInputs);",
        f"(function () {{ return {RESULT}; }}).call(this, currentInputs);",
        template("return new Scorer().score(context);"),
        template(f"a.forEach(function () {{ return 1; }}); function count() {{ return 2; }} return {RESULT};"),
        template("var result = {}; result.response = a; return result;"),
        template("var result = {}; fill(result, 'response'); return result;"),
        template("return Object.assign({}, a);"),
        template("return {...a};"),
        template(f"var out = {{indicatorResponse: [{GOOD}]}}; out = {{response: JSON.stringify(out)}}; return out;"),
        template(f"function check() {{ return a ? {RESULT} : null; }} return check() || {RESULT};"),
        template("var body = {}; body.indicatorResponse = a; return {response: JSON.stringify(body)};"),
        template("var one = {value: ''}; one.score = 1; one.status = 'completed'; " + listing("[one]")),
        template("var status = 'pending'; status = 'completed'; " + listing("[{score: 1, status}]")),
        template(listing("[{value: 'No payload', status: 'error'}]")),
        template(listing("calls.map(function (call) { return indicator(call); })")),
    ],
)
def test_no_false_alarm(text):
    assert lint(text, is_include=False) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            f"function runScript(currentInputs, context) {{ return {RESULT}; }}",
            "Add runScript(currentInputs, context);",
        ),
        (f"var score = function (context) {{ return {RESULT}; }};", "Add score(context, currentInputs);"),
        (f"(function (currentInputs, context) {{ return {RESULT}; }});", "Follow it with (currentInputs, context);"),
    ],
)
def test_never_called(text, words):
    (warning,) = lint(text, is_include=False)
    assert (warning.code, warning.severity) == ("never-called", "warning")
    assert words in warning.message
    assert lint(text, is_include=True) == []


def test_result_of_an_uncalled_function_is_checked_too():
    assert codes("function runScript() { return 1; }", is_include=False) == ["never-called", "off-template"]
