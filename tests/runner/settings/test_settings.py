"""NAME.metric.yaml: what it sets, and how its mistakes are told."""

import json
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML
from support import ROOT, cli, codes, run, script, write

from metricrig import MetricrigError
from metricrig.settings.file import read_settings


def settings_of(text):
    return read_settings(write("m.metric.yaml", text)).settings


def mistakes_in(text):
    with pytest.raises(MetricrigError) as raised:
        settings_of(text)
    return str(raised.value).replace("m.metric.yaml:", "").splitlines()


def test_settings_beside_the_script_apply_and_options_win():
    write("m.metric.yaml", "now: 2020-02-02T00:00:00Z\nas: string")
    source = script(value="new Date().getFullYear() + typeof context['AgenticExecutionParserTool.output']")
    assert run(source).indicators[0].value == "2020string"
    assert run(source, now="2021-01-01", form="object").indicators[0].value == "2021object"


def test_allow_silences_a_code():
    write("m.metric.yaml", "allow: [off-template]")
    assert codes(run("return 1;")) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("description: x\npassat: 1", "2: unknown key 'passat'. Did you mean 'pass_at'?"),
        ("pass_at: high", '1: `pass_at` should be a number, not "high".'),
        ("timeout: 0", "1: `timeout` must be more than 0 seconds"),
        ("as: text", "1: `as` should be 'object', 'string', 'wrapped-object' or 'wrapped-string' or a list"),
        ("bands: {good: 95}", "1: `bands` must fall from excellent"),
        ("inputs:\n  a: {mandatry: true}", "2: unknown key 'mandatry'. Did you mean 'mandatory'?"),
        ("pass_at: 1\nindicators: [{name: a, pass_at: 1}]", "1: give `pass_at` here or under `indicators`, not both."),
        ("pass_at: 1\npass_at: 2", "2: the key 'pass_at' is given twice"),
        ("inputs:\n\ta: {}", "Indent with spaces, not tabs."),
        ("inputs:\n   a: {}\n  b: {}", "Check the indentation"),
        ("bands: {good:60}", "1: 'good:60' needs a space after its colon."),
        ("cases:\n- {name: a, parser: error, expect: {value: {contains: []}}}", "proves nothing"),
        ("allow: [mising-key]", "1: no warning has the code 'mising-key'. Did you mean 'missing-key'?"),
        ("- name: x", "1: should be a mapping of settings"),
        ("cases:\n- name: a\n  parser: error", "2: item 1 of `cases` has no `expect`."),
        ("cases:\n- name: a\n  parser: error\n  expect: {}", "4: `expect` checks nothing"),
        ("cases:\n- name: a\n  expect: {score: 1}", "2: item 1 of `cases` needs an `execution`"),
        (
            "cases:\n- name: a\n  parser: error\n  expect:\n    score: {mx: 1}",
            "5: unknown key 'mx'. Did you mean 'max'?",
        ),
        ("cases:\n- {name: a, parser: error, expect: {value: {matches: '('}}}", "isn't a regular expression"),
        ("cases:" + "\n- {name: a, parser: error, expect: snapshot}" * 2, "3: another case is already named 'a'."),
    ],
)
def test_a_mistake_is_told_once_at_its_line(text, message):
    (mistake,) = mistakes_in(text)
    assert message in mistake


def test_mistakes_are_reported_together():
    lines = mistakes_in("pasat: 1\nseed: many\ncases:\n- name: a\n  parser: eror\n  expect: snapshot")
    assert [line.split(":")[0] for line in lines] == ["1", "2", "5"]


@pytest.mark.parametrize(
    "written", ["0012", "1.10", "12345678901234567890123456789012", "2025-03-01", "no", "1:30", "0x1F"]
)
def test_what_looks_like_a_number_or_a_date_reaches_the_script_as_typed(written):
    write("m.metric.yaml", f"inputs:\n  x: {{test_value: {written}}}")
    assert run(script(value="currentInputs.x")).indicators[0].value == written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_and_line_end_is_read(encoding):
    assert settings_of("description: café\r\npass_at: 1\r\n".encode(encoding)).description == "café"


def test_anchors_and_merges_work():
    text = "cases:\n- &base {name: a, parser: error, expect: snapshot}\n- {<<: *base, name: b}"
    assert [(case.name, case.parser) for case in settings_of(text).cases] == [("a", "error"), ("b", "error")]


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
        "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)),
        "a: &a [*a]",
        "a: &a {<<: *a}",
        "a: " + "[" * 5000 + "]" * 5000,
    ],
    ids=["aliases", "merges", "cycle", "merge cycle", "depth"],
)
def test_expansion_cant_hang_or_exhaust_it(text):
    (mistake,) = mistakes_in(text)
    assert "aliases are expanded" in mistake or "200 levels" in mistake


def test_a_python_tag_is_only_data():
    assert "should be text" in mistakes_in("description: !!python/object/apply:os.mkdir [made]")[0]
    assert not Path("made").exists()


def test_a_misnamed_settings_file_isnt_passed_over():
    write("m.metric.yml", "pass_at: 1")
    with pytest.raises(MetricrigError, match=r"Rename it to m\.metric\.yaml"):
        run(script())


def test_the_schema_accepts_the_examples_and_refuses_an_unknown_key():
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").stdout))
    suites = sorted((ROOT / "example_metrics").glob("*.metric.yaml"))
    assert suites
    for suite in suites:
        validator.validate(YAML(typ="safe").load(suite))
    assert not validator.is_valid({"cases": [{"name": "a", "expect": {"scor": 1}}]})


def test_the_schema_file_has_every_key():
    def keys(schema):
        return {name: list(part["properties"]) for name, part in {"": schema, **schema["$defs"]}.items()}

    assert keys(json.loads((ROOT / "metricrig.schema.json").read_bytes())) == keys(json.loads(cli("schema").stdout))
