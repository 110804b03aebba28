"""Times what the server API costs an evaluation.

    python benchmarks/stdlib.py [EVALUATIONS]

Each figure is the best CPU time of many short rounds, which take turns, in this process. The baseline runs the same
script with `js_stdlib` switched off: no module can load before the script, and the instance is empty. Exits 1 if a
script with no Glide call is more than 10% slower than that, or if a `get` on 10,000 rows takes 5 ms.
"""

import json
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

from metricrig.instance.instance import Instance
from metricrig.instance.loading import with_fixtures
from metricrig.sandbox.engine import Engine
from metricrig.sandbox.jobs import Delivery, Job, Program
from metricrig.sandbox.worker import STACK_BYTES
from metricrig.script.source import Script
from metricrig.settings.fixtures import Fixtures

ROWS = 10_000
ROUNDS = 20
TEMPLATE = """(function runScript(currentInputs, context) {
  var score = 0, calls = context['AgenticExecutionParserTool.output'].payload.calls;
  for (var i = 0; i < calls.length; i++) if (calls[i].inputs && calls[i].inputs.number) score++;
  %s
  return {response: JSON.stringify({indicatorResponse: [{value: '', score: score, status: 'completed'}]})};
})(currentInputs, context);"""
RECORD = "var gr = new GlideRecord('incident');"
BODIES = {
    "no Glide call": "",
    "get by sys_id": f"{RECORD} score = gr.get('{7777:032x}') && gr.getValue('number') == 'INC7777' ? score : 0;",
    "get, and a dot-walk": f"{RECORD} gr.get('number', 'INC7777'); score = gr.parent.number == 'INC7776' ? score : 0;",
    "a scan of every row": f"{RECORD} gr.addQuery('title', 'CONTAINS', 'floor 7777'); gr.query(); score *= gr.next();",
    "GlideDateTime": "score = new GlideDateTime('2026-03-01 09:30:00').getDayOfWeekUTC() == 7 ? score : 0;",
}
CALLS = [{"name": "Look up", "inputs": {"number": f"INC{number}"}} for number in range(20)]


def full_instance(folder: Path) -> Instance:
    rows = [
        {"sys_id": f"{n:032x}", "number": f"INC{n}", "title": f"Printer on floor {n}", "parent": f"{n - 1:032x}"}
        | {f"u_field_{column}": str(n % 50) for column in range(16)}
        for n in range(1, ROWS + 1)
    ]
    (folder / "tables.json").write_text(json.dumps({"incident": rows}))
    (folder / "Helper.js").write_text("var Helper = Class.create();")
    return with_fixtures(Instance(), Fixtures(tables="tables.json", includes="Helper.js"), folder)


def job_for(name: str, body: str, instance: Instance) -> Job:
    script = Script(f"{name}.js", TEMPLATE % body)
    program = Program(name=name, script=script, scope="global", now=0, seed=0, timeout=60, memory=256)
    envelope = json.dumps({"status": "success", "payload": {"calls": CALLS}})
    return Job(program, instance, Delivery(execution="run", envelope=envelope, form="object", inputs="{}"))


def milliseconds(job: Job, count: int) -> float:
    for _ in range(10):  # Whichever job came before has left the caches cold.
        Engine(job, STACK_BYTES).run().reply()
    started = time.process_time()
    for _ in range(count):
        result = Engine(job, STACK_BYTES).run().reply().result
        if result.score != len(CALLS) or result.warnings:
            raise SystemExit(f"{job.program.name} went wrong: {result}")
    return (time.process_time() - started) * 1000 / count


def main() -> int:
    count = max(int(sys.argv[1]) if len(sys.argv) > 1 else 1000, ROUNDS) // ROUNDS
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        instance = full_instance(Path(folder))
        print(f"{'writing and loading 10,000 rows':32} {time.process_time() - started:7.2f} s, once")
    baseline = replace(job_for("baseline", "", instance), instance=Instance())
    with mock.patch("metricrig.sandbox.units.modules_for", return_value=[]):
        milliseconds(baseline, 1)  # The prepared script is kept for the later evaluations.
    jobs = [baseline, *(job_for(name, body, instance) for name, body in BODIES.items())]
    rounds = [[milliseconds(job, count) for job in jobs] for _ in range(ROUNDS)]
    best = {job.program.name: min(times) for job, times in zip(jobs, zip(*rounds, strict=True), strict=True)}
    for name, taken in best.items():
        print(f"{name:32} {taken:7.2f} ms an evaluation, {taken / best['baseline']:.2f} times the baseline")
    gets = [taken for name, taken in best.items() if name.startswith("get")]
    return int(best["no Glide call"] > 1.1 * best["baseline"] or max(gets) >= 5)


if __name__ == "__main__":
    sys.exit(main())
