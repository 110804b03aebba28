"""The links and the charts of report.html's cards, in a browser."""

import re
from contextlib import chdir
from pathlib import Path

import pytest
from support import record, write, write_records
from support.batches import AS_TOLD, run_batch, write_scores
from support.report_page import IDS, STATUS, address, click, load, settle, top_of
from support.runs import run_of

from metricrig.batch import contrasts

TOOL = "Get <b>&^ it"
GET, FAILED, ESCALATE = (TOOL, {}, {"state": 1}), (TOOL, {}, "Error: no number"), ("Escalate", {}, {})


def write_runs():
    """Most runs that don't pass have a failed call, and most false passes escalate. Those unscored have both."""
    kinds = {
        "good": (24, "1", 1, [GET]),
        "lucky": (2, "1", 1, [FAILED, ESCALATE]),
        "missed": (14, "1", 0, [ESCALATE, GET]),
        "bad": (20, "0", 0, [FAILED]),
        "odd": (3, "0", 0, [GET]),
        "skipped": (4, "skip", 0, [FAILED, ESCALATE]),
    }
    runs = [
        run_of(f"{kind}{n}", *calls, told=told, won=won)
        for kind, (count, told, won, calls) in kinds.items()
        for n in range(count)
    ]
    write_records("runs.jsonl", runs)


def ids(kind, count):
    return [f"{kind}{n}" for n in range(count)]


@pytest.fixture(scope="module")
def contrasted(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("contrasted")):
        write_runs()
        run_batch(pass_at=1, truth="won=1", out="out")
        return Path("out").resolve()


@pytest.mark.parametrize(
    ("selector", "words", "expected"),
    [
        (".card .trait", f"{TOOL} failed", ids("bad", 20)),
        (".card .group", "20 of 23", ids("bad", 20)),
        (".card .group", "2 of 40", ids("lucky", 2)),
        (".agreement .group", "14 of 14", ids("missed", 14)),
    ],
)
def test_a_finding_lists_the_runs_that_it_counted_and_its_address_keeps_them(
    page, contrasted, selector, words, expected
):
    load(page, contrasted)
    click(page, selector, words)
    assert page.texts(IDS) == expected
    load(page, contrasted, address(page))
    assert page.texts(IDS) == expected


def test_every_link_of_a_finding_lists_as_many_runs_as_it_says(page, contrasted):
    load(page, contrasted)
    links = page.driver.find_elements("css selector", ".contrast .group[href]")
    assert len(links) >= 6
    for link in links:
        link.click()
        settle(page)
        assert f" of {link.text.split()[0]} (filtered" in page.texts(STATUS)[0]
    assert page.texts(".contrast b") == []


def test_a_finding_that_the_first_group_has_less_often_says_so(page, contrasted):
    load(page, contrasted)
    findings = page.texts(".card .contrast li")
    shares = [[int(share) for share in re.findall(r"\((\d+)%\)", text)] for text in findings]
    is_rarer = [these < others for these, others in shares]
    assert ([text.startswith("Less often: ") for text in findings], set(is_rarer)) == (is_rarer, {True, False})


def test_an_example_opens_among_the_runs_of_its_finding(page, contrasted):
    load(page, contrasted)
    click(page, ".card .example", "bad1")
    page.wait_for("dialog[open] h2", "bad1")
    assert page.texts("#panel-place") == ["2 of 20"]
    click(page, "#panel-close")
    click(page, ".chip", f"where failed_tools={TOOL.replace('^', '^^')}")
    assert "1 to 23 of 23" in page.texts(STATUS)[0]


def test_a_query_that_is_no_finding_lists_nothing_and_says_so(page, contrasted):
    load(page, contrasted, "#where=calls>=0")
    assert (page.texts(STATUS), page.texts(".chip")) == (["Nothing matches."], ["Remove An unknown finding"])


def test_the_finding_of_a_sample_says_so_and_lists_every_run(page, monkeypatch):
    monkeypatch.setattr(contrasts, "BATCH_SAMPLE", 16)
    write_runs()
    run_batch(pass_at=1, out="out")
    load(page, "out")
    assert "of 16 (" in page.texts(".contrast li")[0]
    assert "The counts are a sample's, so a link lists more." in page.texts(".contrast")[0]
    click(page, ".trait", f"{TOOL} failed")
    assert page.texts(IDS) == ids("bad", 20)


@pytest.mark.parametrize(("mark", "passing"), [(1, 9), (0.75, 14), (0.5, 19)])
def test_passing_bars_stand_on_the_passing_side_of_the_mark(page, mark, passing):
    write_scores(*(n / 20 for n in range(20)), *[1] * 9)
    run_batch(pass_at=mark, out="out")
    load(page, "out")
    line, bars = page.run("""
        const box = (element) => element.getBoundingClientRect();
        return [box(document.querySelector(".pass-mark line")).x, [...document.querySelectorAll(".histogram rect")].map(
          (bar) => [box(bar).left, box(bar).right, bar.matches(".below"), +bar.nextElementSibling.textContent])];""")
    assert [bar for bar in bars if (bar[1] > line + 1 if bar[2] else bar[0] < line - 1)] == []
    assert sum(count for *_, is_below, count in bars if not is_below) == passing


@pytest.mark.parametrize(
    ("settings", "low"), [("pass_at: 0.5", "error"), ("indicators: [{name: A}, {name: B, pass_at: 1}]", "completed")]
)
def test_a_high_score_that_does_not_pass_is_not_drawn_as_passing(page, settings, low):
    write("m.metric.yaml", settings)
    write(
        "m.js",
        f"""(function (context) {{
          var envelope = context['AgenticExecutionParserTool.output'];
          if (typeof envelope == 'string') envelope = JSON.parse(envelope);
          var isLow = envelope.payload.executionInputs.utterance == '0', status = isLow ? '{low}' : 'completed';
          var first = {{value: 'x', score: isLow && status != 'error' ? 2 : 1, status: 'completed'}};
          var second = {{value: 'y', score: +!isLow, status: status}};
          return {{response: JSON.stringify({{indicatorResponse: [first, second]}})}};
        }})(context);""",
    )
    write_scores(1, 1, 1, 0)
    run_batch(out="out")
    load(page, "out")
    assert page.texts(".histogram .unseen") == ["Score 1: 4 executions, 1 not passing"]
    assert page.run(
        "return [...document.querySelectorAll('.histogram rect.below')].map((bar) => bar.height.baseVal.valueAsString)"
    ) == ["25%"]
    assert "The outlined parts don't pass" in page.texts(".chart figcaption")[0]
    load(page, "out", "#open=r3")
    assert ("can't pass while an indicator has an error" in page.texts(".result .notes")[0]) == (low == "error")


def test_the_chip_of_a_bar_has_its_own_metrics_figure(page):
    write_scores(0.79996)
    write("b.metric.yaml", "pass_at: 0.8")
    run_batch(write("a.js", AS_TOLD), write("b.js", AS_TOLD), out="out")
    load(page, "out", "#metric=b&scores=0.79996")
    assert page.texts(".chip") == ["Remove Score 0.79996"]


@pytest.mark.parametrize(("said", "is_used"), [("1", False), ("gap", True)])
def test_gaps_open_the_report_only_if_a_score_rests_on_one(page, said, is_used):
    write_records("runs.jsonl", [record("a", said, gaps=["executionMessages"]), record("b", "1")])
    run_batch(out="out")
    load(page, "out")
    assert (
        top_of(page, "#gaps") < top_of(page, ".card") if is_used else top_of(page, "#gaps") > top_of(page, "#left-out")
    )
    click(page, "#gaps a", "1 execution with gaps")
    assert page.texts(IDS) == ["a"]


def test_a_change_names_its_two_sides_at_any_width(page, batch):
    load(page, batch, width=360)
    assert page.texts("#changes tbody tr:first-child .reason") == [
        "Before 9 passing Graded 9",
        "After 2 not passing Graded 2",
    ]
    load(page, batch)
    assert page.texts("#changes thead .reason") == ["Before", "After"]
    assert page.texts("#changes tbody tr:first-child .reason")[0] == "9 passing Graded 9"
