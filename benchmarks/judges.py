"""Times `eval --record` against a mock model on this computer.

    python benchmarks/judges.py

Recording should take the model's delay times the calls, over `--judge-jobs`, whatever is stored already. The first row
has no delay, and so shows what the command itself takes. Exits 1 if another row is far over its ideal plus that.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from metricrig.instance.judges.recordings import Recording, key_of

METRICRIG = str(Path(sys.executable).with_name("metricrig"))
SKILL = "0c90ca79533121106b38ddeeff7b12d7"
CALLS = 200
ROWS = [(0.0, 4, 0), (0.1, 1, 0), (0.1, 4, 0), (0.1, 16, 0), (0.1, 16, 10_000)]
"""The model's delay in seconds, `--judge-jobs`, and the answers that are stored already."""
TOLERANCE = 1.25
FILLER = "The agent looked the order up and said where it was. " * 40

SCRIPT = """(function runScript(currentInputs, context) {
  var prompt = context['AgenticExecutionParserTool.output'].payload.executionInputs.utterance;
  var request = {capabilityId: 'SKILL', payload: {prompt: prompt}};
  var reply = sn_one_extend.OneExtendUtil.execute({executionRequests: [request]});
  var indicator = {value: '', score: Number(reply.capabilities['SKILL'].response), status: 'completed'};
  return {response: JSON.stringify({indicatorResponse: [indicator]})};
})(currentInputs, context);""".replace("SKILL", SKILL)


class MockModel(ThreadingHTTPServer):
    delay = 0.0
    request_queue_size = 64


class Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(self.server.delay)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"finish_reason": "stop", "message": {"content": "4"}}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


def prepare(folder: Path, stored: int) -> None:
    (folder / "m.js").write_text(SCRIPT)
    (folder / "m.metric.yaml").write_text(json.dumps({"skills": {SKILL: {"prompt": "Grade: {{prompt}}"}}}))
    chats = [{"id": f"chat-{n}", "messages": [{"role": "user", "content": f"{n}: {FILLER}"}]} for n in range(CALLS)]
    (folder / "chats.jsonl").write_text("\n".join(map(json.dumps, chats)))
    (folder / "m.recordings").mkdir()
    for number in range(stored):
        old = Recording(model="mock", request={}, prompt=f"Earlier {number}: {FILLER}", answer="4")
        path = folder / "m.recordings" / f"{key_of(old.request, old.prompt)}.json"
        path.write_text(json.dumps({"format": 1, **old.to_dict()}))


def seconds_to_record(port: int, jobs: int, stored: int) -> float:
    command = [METRICRIG, "eval", "m.js", "--data", "chats.jsonl", "--json", "--record", "--judge-jobs", str(jobs)]
    command += ["--judge-url", f"http://127.0.0.1:{port}/v1", "--judge-model", "mock"]
    environment = {**os.environ, "METRICRIG_JUDGE_KEY": "", "no_proxy": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder), stored)
        started = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        seconds = time.perf_counter() - started
    if (asked := json.loads(done.stdout)["metrics"][0]["judge"]["asked"]) != CALLS:
        sys.exit(f"{asked} answers were asked for, not {CALLS}.")
    return seconds


def main() -> None:
    overhead, is_slow = None, False
    print(f"{CALLS} calls\nDelay  Jobs  Stored   Ideal  Measured")
    with MockModel(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for delay, jobs, stored in ROWS:
            server.delay = delay
            ideal, seconds = CALLS * delay / jobs, seconds_to_record(server.server_port, jobs, stored)
            overhead = overhead or seconds
            is_slow |= seconds > TOLERANCE * (ideal + overhead)
            print(f"{delay:3.1f} s  {jobs:4}  {stored:6,}  {ideal:4.1f} s  {seconds:6.1f} s", flush=True)
        server.shutdown()
    sys.exit(int(is_slow))


if __name__ == "__main__":
    main()
