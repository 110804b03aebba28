"""A large batch, in report.html in a browser."""

from contextlib import chdir
from pathlib import Path

import pytest
from support import cli, record, script, write, write_records
from support.report_page import IDS, STATUS, load, open_first, search


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Twenty thousand executions. One metric fails half of them, and another fails the last fifty."""
    with chdir(tmp_path_factory.mktemp("large")):
        write_records("data.jsonl", [record(f"{n:032x}", str(20_000 - n), {"stage": f"s{n}x"}) for n in range(20_000)])
        metrics = [write("grade.js", script("", "-payload.executionInputs.utterance", "'Graded'"))]
        metrics += [write("rare.js", script("", "payload.executionInputs.utterance > 50 ? 1e6 : 999999", "'Rare'"))]
        write("grade.metric.yaml", "pass_at: -10000")
        write("rare.metric.yaml", "pass_at: 1000000")
        cli("eval", *metrics, "--data", "data.jsonl", "--out", "out")
        return Path("out").resolve()


def test_a_large_batch_stays_small_and_shares_its_room(page, large):
    assert (large / "report.html").stat().st_size < 3_000_000
    load(page, large)
    assert page.run("return document.querySelectorAll('*').length") < 1000
    assert page.texts(STATUS) == ["1 to 25 of 20,000, worst first"]
    open_first(page)
    assert page.texts(".step:not(.call) .step-body") == ["50", "It has shipped."]
    load(page, large, "#metric=rare&result=not-passing&detail=full")
    assert page.texts(STATUS) == ["1 to 25 of 50 (filtered from 20,000), worst first"]


def test_a_large_batch_says_what_search_covers_and_how_to_see_the_rest(page, large):
    load(page, large)
    assert "steps and logs of only 250 executions. Of the other 19,750" in page.texts("#coverage")[0]
    search(page, "s7x")
    assert page.texts(IDS) == [f"{7:032x}"]
    load(page, large, f"#search=look+up+order&open={15_000:032x}")
    assert page.texts(STATUS) == ["1 to 25 of 20,000, worst first"]
    assert "Graded" in page.one("#panel-body").text
    assert "leaves out this execution's logs and steps" in page.one("#panel-body").text
    assert page.texts(".command code") == [f"metricrig show data.jsonl --plan {15_000:032x} --full"]


def test_search_says_when_it_stops_at_a_cut(page):
    cli(
        "eval",
        write("m.js", script()),
        "--data",
        write("data.json", record(output="x" * 30_000 + "end")),
        "--out",
        "out",
    )
    load(page, "out", "#search=xend")
    assert page.texts(f"#coverage, {STATUS}") == [
        "In 1 long execution, search stops where a text was cut.",
        "Nothing matches.",
    ]
