"""Runs JavaScript against a small help desk, for the tests of the server API."""

import json
from pathlib import Path

from metricrig.parser.execution import Execution
from metricrig.scoring.evaluation import Evaluation
from metricrig.scoring.metric import load_metric
from metricrig.scoring.scorer import shared_scorer
from support import write

NOW = "2026-03-18T14:30:45Z"  # A Wednesday.
SCOPE = "x_acme_eval"

ANA, BO, CY = ("a" * 31 + digit for digit in "123")
ONE, TWO, THREE, FOUR = ("c" * 31 + digit for digit in "1234")

_FIELDS = ("sys_id", "number", "title", "active", "priority", "category", "caller", "cost", "opened_at", "closed_at")
_INCIDENTS = [
    (ONE, "INC1", "VPN is down", "true", "1", "network", ANA, 8, "2026-03-18 09:00:00", ""),
    (TWO, "INC2", "Printer jam", "false", "10", "hardware", BO, 50, "2026-03-16 23:30:00", "2026-03-17 01:00:00"),
    (THREE, "INC3", "vpn token, a^b", "true", "2", "Network", "", 0, "2026-02-01 12:00:00", "2026-02-20 12:00:00"),
    (FOUR, "INC4", "", "", "", "", CY, "", "2025-12-31 23:59:59", ""),
]
TABLES = {
    "incident": [dict(zip(_FIELDS, row, strict=True)) for row in _INCIDENTS],
    "sys_user": [
        {"sys_id": ANA, "name": "Example User A", "manager": BO},
        {"sys_id": BO, "name": "Example User B", "manager": CY},
        {"sys_id": CY, "name": "Example User C", "manager": ""},
    ],
}
WITH_TYPED_COST = {"tables": TABLES | {"incident": {"rows": TABLES["incident"], "columns": {"cost": "integer"}}}}
"""Settings for a script whose answer rests on 8 being less than 50."""

PRELUDE = (
    "function inc(n) { var r = new GlideRecord('incident'); if (n) r.get('number', 'INC' + n); return r; } "
    "function numbers(r) { var all = []; r.query(); while (r.next()) all.push(r.getValue('number').slice(3)); "
    "return all.join(''); } "
    "function thrown(f) { try { f(); } catch (e) { return e.message; } }"
)


def run(code, *, settings=None, rows=(), **options):
    """The result of statements that end in an expression, all on line 1. Its value is the first indicator's."""
    body, separator, expression = code.rpartition(";; ")
    prelude = (
        PRELUDE if any(name in code for name in ("inc(", "numbers(")) else PRELUDE[PRELUDE.index("function thr") :]
    )
    indicator = f"{{value: JSON.stringify([{expression}]), score: 1, status: 'completed'}}"
    text = f"{body}{separator} return {{response: JSON.stringify({{indicatorResponse: [{indicator}]}})}}; {prelude}"
    write("metric.js", f"(function () {{ {text} }})();")
    write("metric.metric.yaml", settings if isinstance(settings, str) else {"tables": TABLES, **(settings or {})})
    metric = load_metric(Path("metric.js"), {"now": NOW, **options})
    reply = shared_scorer().score_one(Evaluation(metric, Execution(id="run", envelope="{}", rows=rows)))
    return reply.result


def value(code, *, warns=(), **options):
    """The value of the expression after `;; `. The run must give exactly the warning codes in `warns`."""
    result = run(code, **options)
    assert result.error is None, result.error
    assert {warning.code for warning in result.warnings} == {*([warns] if isinstance(warns, str) else warns)}, (
        result.warnings
    )
    return json.loads(result.indicators[0].value)[0]


def failure(code, **options):
    """The error of statements that fail though a `catch` surrounds them."""
    error = run(f"try {{ {code} }} catch (e) {{}};; 1", **options).error
    assert error is not None
    return error
