"""Times the parser: list JSON at two sizes, to show that it is linear, and JSON Lines for each record.

    python benchmarks/parsing.py [TASK_ROWS]

Each figure is the best CPU time of three runs, each in a new process. Exits 1 if ten times the rows take more than
12 times as long, or if parsing runs slower than 100,000 task rows in 10 s.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

CALLS_PER_PLAN = 9
TASKS_PER_PLAN = 2 + 2 * CALLS_PER_PLAN
LINES = 2000

MEASURE = """
import sys, time
import metricrig.parser.formats.logs.build
from metricrig.parser.execution import Execution
from metricrig.parser.sources import read_sources
started = time.process_time()
count = sum(isinstance(item, Execution) for item in read_sources(sys.argv[1:], note=lambda text: None))
print(time.process_time() - started, count)
"""


def task(plan: int, number: int, kind: str, metadata: object, result: object) -> dict[str, str]:
    return {
        "sys_id": f"{plan:016x}{number + 1:016x}",
        "execution_plan": f"{plan:032x}",
        "parent": "" if kind in ("manager", "agent") else f"{plan:016x}{2:016x}",
        "order": str(100 * (number + 1)),
        "type": kind,
        "status": "success",
        "description": kind,
        "metadata": json.dumps(metadata),
        "output": json.dumps({"result": json.dumps(result)}),
        "target_document_id": "",
        "target_document_table": "",
        "task_dependencies": "",
        "sys_created_by": "system",
        "sys_created_on": "2026-02-03 09:15:00",
        "sys_updated_by": "system",
        "sys_updated_on": "2026-02-03 09:15:04",
        "sys_mod_count": "2",
    }


def tasks_of(plan: int) -> list[dict[str, str]]:
    details = {"name": "Desk clerk", "background": "Find a free desk. " * 40, "sys_id": "a" * 32}
    rows = [task(plan, 0, "manager", {}, {}), task(plan, 1, "agent", {"agentDetails": details, "task": "Book"}, "Done")]
    for floor in range(CALLS_PER_PLAN):
        thought = {"Thought": "The next floor may have one. " * 8, "Action": {"Name": "Find desk"}, "Action Inputs": {}}
        call = {"type": "tool", "id": "b" * 32, "name": "Find desk", "inputs": {"floor": floor}}
        desks = [{"number": f"D-{floor}{desk}", "free": desk % 2 == 0} for desk in range(8)]
        rows.append(task(plan, len(rows), "gen_ai", {}, thought))
        rows.append(task(plan, len(rows), "tool", call, {"Output Fields": {"records": desks}}))
    return rows


def write_logs(folder: Path, plans: int) -> Path:
    folder.mkdir()
    tables = {
        "plans": [
            {"sys_id": f"{plan:032x}", "objective": "Book a desk", "state": "completed"} for plan in range(plans)
        ],
        "tasks": [row for plan in range(plans) for row in tasks_of(plan)],
    }
    for name, rows in tables.items():
        (folder / f"{name}.json").write_text(json.dumps({"records": rows}), "utf-8")
    return folder


def write_lines(path: Path) -> Path:
    """Records of about 19 KB."""
    said = "Desk D-14 is free on the second floor, by the window. " * 6
    messages = [{"role": "agent", "message": said, "order": order} for order in range(50)]
    output = {"status": "success", "payload": {"executionMessages": messages}}
    path.write_text("".join(json.dumps({"id": f"{n:032x}", "output": output}) + "\n" for n in range(LINES)), "utf-8")
    return path


def seconds(source: Path, executions: int) -> float:
    times = []
    for _ in range(3):
        printed = subprocess.run([sys.executable, "-c", MEASURE, source], capture_output=True, text=True, check=True)
        time, count = printed.stdout.split()
        if int(count) != executions:
            raise SystemExit(f"Expected {executions} executions from {source.name}, and got {count}.")
        times.append(float(time))
    return min(times)


def main(rows: int) -> bool:
    plans = max(1, rows // TASKS_PER_PLAN // 10)
    rows = 10 * plans * TASKS_PER_PLAN
    with tempfile.TemporaryDirectory() as folder:
        small = seconds(write_logs(Path(folder, "small"), plans), plans)
        large = seconds(write_logs(Path(folder, "large"), 10 * plans), 10 * plans)
        lines = write_lines(Path(folder, "executions.jsonl"))
        per_line, size = seconds(lines, LINES) / LINES, lines.stat().st_size / LINES
    print(f"List JSON, {rows // 10:,} task rows: {small:.2f} s")
    print(f"List JSON, {rows:,} task rows: {large:.2f} s, which is {large / small:.1f} times as long")
    print(f"JSON Lines, {size / 1000:.0f} KB a record: {per_line * 1000:.3f} ms a record")
    return large / small <= 12 and large < 10 * rows / 100_000


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 100_000) else 1)
