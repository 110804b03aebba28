"""Printing, in report.html in a browser."""

from support import cli, record, script, write, write_records
from support.report_page import READ, STATUS, load


def test_printing_gives_every_row_and_column_under_a_repeated_header(page):
    write_records("data.jsonl", [record(f"{number:032x}", str(number)) for number in range(40)])
    names = [f"a_long_name_for_metric_{number}" for number in range(7)]
    metrics = [
        write(f"{name}.js", script(READ, f"{number}000 + +said", "'Why ' + said + '.'"))
        for number, name in enumerate(names, 1)
    ]
    cli("eval", *metrics, "--data", "data.jsonl", "--out", "out")
    load(page, "out", "#tool=Look+up+order")
    sheets = page.printed()
    whole = " ".join(sheets)
    assert [number for number in range(40) if f"Why {number}." not in whole or f"{7000 + number}" not in whole] == []
    of_the_table = [sheet for sheet in sheets if "Why " in sheet]
    assert len(of_the_table) > 2
    assert all("Execution Scores Justification" in sheet for sheet in of_the_table)
    assert "Only those with Tool: Look up order" in whole
    assert [control for control in ("Clear", "Previous", "Search") if control in whole] == []
    page.wait_for(STATUS, "1 to 25 of 40, worst first")


def test_printing_an_open_execution_gives_all_its_conversation(page):
    turns = [{"role": ("user", "assistant")[number % 2], "content": f"Turn {number}."} for number in range(120)]
    cli(
        "eval", write("m.js", script()), "--data", write("chat.json", {"id": "long", "messages": turns}), "--out", "out"
    )
    load(page, "out", "#open=long")
    whole = " ".join(page.printed())
    assert [number for number in range(120) if whole.count(f"Turn {number}.") != 1] == []
    assert "Close" not in whole
    assert page.texts("dialog[open] h2") == ["long"]
