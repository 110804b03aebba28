"""Results folders that the report's tests share, and only read."""

import json
from contextlib import chdir
from pathlib import Path

import pytest
from support import cli, record, write
from support.report_page import (
    GRADE,
    LENGTH,
    READ,
    transcript,
)


@pytest.fixture(scope="session")
def batch(tmp_path_factory):
    """Thirty executions. Since the baseline r2 dropped, r3 broke, r4 rose, r30 appeared and r31 went missing."""
    before = dict.fromkeys([*range(1, 30), 31], "9") | {4: "1"}
    after = dict.fromkeys(range(1, 31), "9") | {2: "2", 3: "throw", 4: "10"}
    with chdir(tmp_path_factory.mktemp("batch")):
        metrics = [write("grade.js", GRADE), write("length.js", LENGTH)]
        write("grade.metric.yaml", "pass_at: 5")
        for name, said in [("before", before), ("after", after)]:
            write(f"{name}.json", [record(f"r{n}", text, {"total": 12345678901234567891}) for n, text in said.items()])
        cli("eval", *metrics, "--data", "before.json", "--out", "before")
        cli("eval", *metrics, "--data", "after.json", "--out", "after", "--baseline", "before", status=1)
        return Path("after").resolve()


@pytest.fixture(scope="session")
def judged(tmp_path_factory):
    """Six labelled transcripts: t2 is a false pass, t3 a false fail, t5 fails, and t6 is incomplete."""
    executions = [
        transcript(
            1, "9", "refund", json.dumps({"path": "C:\\temp", "body": json.dumps({"city": "Zürich"})}), team="a"
        ),
        transcript(2, "8", "look_up", "Error: no such user", team="a"),
        transcript(3, "2", "refund", "done", team="b"),
        transcript(4, "1", "look_up", "done", team="b", tools=[{"name": "look_up"}]),
        transcript(5, "throw", "look_up", "done", team="b"),
        transcript(6, "7", "look_up", "done"),
    ]
    per_call = """(function (context) {
      var envelope = context['AgenticExecutionParserTool.output'];
      if (typeof envelope == 'string') envelope = JSON.parse(envelope);
      var call = envelope.payload.executionOutputs.agents[0].tools[0], info = {toolName: call.name};
      var one = {value: 'x', score: +(call.output == 'done'), status: 'completed', additionalInfo: info};
      return {response: JSON.stringify({indicatorResponse: [one]})};
    })(context);"""
    with chdir(tmp_path_factory.mktemp("judged")):
        uses_gap = "if (said == '7') payload.executionInputs.agents[0].tools.length;"
        write("grade.js", GRADE.replace(READ, READ + uses_gap))
        write("grade.metric.yaml", "pass_at: 5")
        write("grade.labels.csv", "execution,label,note\nt1,pass,\nt2,fail,Never helped\nt3,pass,\nt4,fail,\n")
        write("calls.js", per_call)
        write("calls.metric.yaml", "pass_at: 1")
        data = write("my chats.json", executions)
        cli("eval", "grade.js", "calls.js", "--data", data, "--by", "team", "--out", "out", status=1)
        return Path("out").resolve()
