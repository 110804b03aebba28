"""Small metrics and logs for the tests of `audit`."""

import json

import metricrig
from support import ROOT, record, script, write, write_records

EXAMPLES = ROOT / "example_metrics"
CALLS = "var calls = []; payload.executionOutputs.agents.forEach(function (a) { calls = calls.concat(a.tools); });"
ANSWER = "payload.executionMessages[payload.executionMessages.length - 1].message"
WORKED = "calls.length && !/error/i.test(JSON.stringify(calls)) ? 1 : 0"
NO_REPEAT = "var rows = new GlideRecord('incident'); rows.addQuery('number', calls[0].name); rows.query();"


def metric(name, score="1", body="", settings="pass_at: 1"):
    """A metric with `calls` in scope. Its body is on line 5, and its score on line 6."""
    text = script(f"{CALLS}\n{body}", score).replace("envelope.payload", "(envelope.output || envelope).payload")
    if settings:
        write(f"{name}.metric.yaml", settings)
    return write(f"{name}.js", text)


def execution(number, dispatched=None):
    item = record(f"e{number}")
    calls = item["output"]["payload"]["executionOutputs"]["agents"][0]["tools"]
    calls.append({"name": "Dispatch", "inputs": {"by": "van"}, "output": dispatched or {"http_status": 200 + number}})
    return item


def logs(*more, count=3):
    return write_records("logs.jsonl", [*map(execution, range(count)), *more])


def audited(*metrics, data=None, **options):
    return metricrig.audit_metrics(metrics, data or logs(), jobs=1, **options).to_dict()


def counts(audit, name, metric_name="m"):
    """The counts of a fault or a guess that aren't 0."""
    (finding,) = [finding for finding in (*audit["faults"], *audit["guesses"]) if finding["name"] == name]
    return {key: value for key, value in finding["metrics"][metric_name].items() if value and key != "example"}


def giving_up(path, condition):
    """The metric, made to give up at once where the condition holds."""
    response = json.dumps({"indicatorResponse": [{"value": "Not mine", "score": 0, "status": "error"}]})
    guard = f"if ({condition}) return {{response: {json.dumps(response)}}};"
    return write(path, path.read_text().replace(CALLS, f"{CALLS} {guard}"))
