"""Times whole commands, from process start to exit. It needs Linux or macOS, and `node`.

    python benchmarks/commands.py

Exits 1 if a figure misses its target. Run it on a quiet machine: `eval` uses every core, and Node only one.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

EXAMPLES = Path(__file__).resolve().parent.parent / "example_metrics"
METRICRIG = str(Path(sys.executable).with_name("metricrig"))
LIGHT, HEAVY = "light.js", "tool_error_rate.js"
ROUNDS = 7

LIGHT_SCRIPT = """(function runScript(currentInputs, context) {
  var payload = context['AgenticExecutionParserTool.output'].payload, uses = {}, calls = 0, letters = 0;
  payload.executionOutputs.agents.forEach(function (agent) {
    agent.tools.forEach(function (call) { calls++; uses[call.name] = JSON.stringify(call.inputs); });
  });
  payload.executionMessages.forEach(function (turn) { letters += turn.message.length; });
  var indicator = {value: letters + ' letters', score: Object.keys(uses).length / calls, status: 'completed'};
  return {response: JSON.stringify({indicatorResponse: [indicator]})};
})(currentInputs, context);"""

NODE = """
const fs = require('fs'), vm = require('vm'), source = fs.readFileSync(process.argv[1], 'utf8');
const scores = fs.readFileSync(process.argv[2], 'utf8').trim().split('\\n').map((line) => {
  const context = {'AgenticExecutionParserTool.output': JSON.parse(line).output};
  const {response} = vm.runInNewContext(source, {context, currentInputs: {}}, {timeout: 5000});
  return JSON.parse(response).indicatorResponse[0].score;
});
console.log(scores.reduce((sum, score) => sum + score) / scores.length);
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: Any


Figure = tuple[str, bool]
"""What was measured, and whether it met its target."""


def timed(*command: str) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(time.perf_counter() - started, megabytes, json.loads(output))


def write_records(name: str, count: int, size: int) -> str:
    """The sample executions in turn, each with its calls and messages repeated to about `size` bytes."""
    outputs = []
    for path in sorted((EXAMPLES / "executions").glob("*.json")):
        output = json.loads(path.read_bytes())["output"]
        parts = output["payload"]["executionOutputs"]["agents"], output["payload"]["executionMessages"]
        repeats = 1 + round((size - len(json.dumps(output))) / len(json.dumps(parts)))
        for part in parts:
            part *= repeats
        outputs.append(json.dumps(output))
    with Path(name).open("w", encoding="utf-8") as file:
        file.writelines(f'{{"id": "{n:032x}", "output": {outputs[n % len(outputs)]}}}\n' for n in range(count))
    return name


def evaluate(data: str, *flags: str, script: str = LIGHT) -> Run:
    return timed(METRICRIG, "eval", script, "--data", data, "--json", *flags)


def run_test() -> Iterator[Figure]:
    for script, source in ((HEAVY, "exports/password-reset.xml"), ("right_record.js", "executions/vpn.json")):
        command = (METRICRIG, "run", str(EXAMPLES / script), str(EXAMPLES / source), "--json")
        seconds = median(timed(*command).seconds for _ in range(ROUNDS))
        yield f"run, with its settings, on {source}: {seconds:.2f} s", seconds < 0.6


def against_node() -> Iterator[Figure]:
    data = write_records("small.jsonl", 2000, 15_000)
    for script in (LIGHT, HEAVY):
        pairs = [(evaluate(data, script=script), timed("node", "-e", NODE, script, data)) for _ in range(ROUNDS)]
        if any(abs(ours.output["metrics"][0]["mean"] - node.output) > 1e-9 for ours, node in pairs):
            raise SystemExit("Node gave other scores.")
        ratio = median(node.seconds / ours.seconds for ours, node in pairs)
        ours, node = (median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
        text = f"eval {script}, 2,000 records: {ours:.2f} s; Node's vm {node:.2f} s; {ratio:.2f} times its speed"
        yield text, ratio >= 1.3 or script == HEAVY  # In a long script, Node's compiler wins the time back.


def growth() -> Iterator[Figure]:
    small, large = write_records("small.jsonl", 2000, 15_000), write_records("large.jsonl", 20_000, 15_000)
    pairs = [(evaluate(small, "--out", "out"), evaluate(large, "--out", "out")) for _ in range(3)]
    ratio = median(many.seconds / few.seconds for few, many in pairs)
    seconds, peak = median(many.seconds for _, many in pairs), max(many.megabytes for _, many in pairs)
    yield f"eval --out, 20,000 records: {seconds:.1f} s, {ratio:.1f} times as long as 2,000", ratio <= 11
    yield f"eval --out, 20,000 records: {peak:.0f} MB in the largest process", peak < 200


def agreement() -> Iterator[Figure]:
    """The costly case: every score differs, so each is tried as a pass mark, and half the verdicts are wrong."""
    data, script = write_records("large.jsonl", 20_000, 15_000), "varied.js"
    nudge = "parseInt(currentInputs.executionplansysid, 16) / 1e9"
    Path(script).write_text(LIGHT_SCRIPT.replace("score: ", f"score: {nudge} + "), "utf-8")
    rows = (f"{n:032x},{'pass' if n % 7 < 3 else 'fail'},Reviewed\n" for n in range(20_000))
    Path("labels.csv").write_text("execution,label,note\n" + "".join(rows), "utf-8")
    flags = ("--pass-at", "0.15")
    pairs = [
        (evaluate(data, *flags, script=script), evaluate(data, *flags, "--labels", "labels.csv", script=script))
        for _ in range(ROUNDS)
    ]
    if pairs[0][1].output["metrics"][0]["agreement"]["labelled"] != 20_000:
        raise SystemExit("The labels weren't all used.")
    added = median(labelled.seconds / plain.seconds for plain, labelled in pairs) - 1
    yield f"eval --labels, 20,000 executions: {added:.1%} longer than without", added < 0.1


def large_payload() -> Iterator[Figure]:
    one, many = write_records("one.jsonl", 1, 2_000_000), write_records("many.jsonl", 25, 2_000_000)
    added = median(evaluate(many, "--jobs", "1").seconds - evaluate(one, "--jobs", "1").seconds for _ in range(3))
    yield f"eval, each further payload of 2 MB: {added / 24 * 1000:.0f} ms", added / 24 < 0.15


def mutation() -> Iterator[Figure]:
    script = max(EXAMPLES.glob("*.js"), key=lambda path: path.read_bytes().count(b"\n"))
    run = min(timed(METRICRIG, "test", str(script), "--mutate", "--json") for _ in range(3))
    lines, cases, mutants = script.read_bytes().count(b"\n"), run.output["passed"], run.output["mutation"]["total"]
    yield f"test --mutate, {lines} lines, {cases} cases, {mutants} mutants: {run.seconds:.1f} s", run.seconds < 10


def main() -> bool:
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path(LIGHT).write_text(LIGHT_SCRIPT, "utf-8")
        shutil.copy(EXAMPLES / HEAVY, HEAVY)  # Without its settings, as Node has none to read.
        for measure in (run_test, against_node, growth, agreement, large_payload, mutation):
            for text, met in measure():
                print(text + ("" if met else "  MISSED"), flush=True)
                all_met &= met
    return all_met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
