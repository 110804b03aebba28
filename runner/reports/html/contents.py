"""Chooses what of a batch's executions goes into the page, and counts what doesn't so that the page can say so."""

import base64
import zlib
from collections import defaultdict
from dataclasses import dataclass, field

from metricrig.parser.common import json_text as jsontext
from metricrig.parser.common.files import MEGABYTE

from ...batch.baseline import Change, Scores
from ...batch.summary import Summary
from .records import ROW_ITEMS, Data, bare
from .store import MAX_DETAILS, ExecutionStore

MAX_ROWS = 25_000
"""Executions in the table; and, apart from those, results that went missing."""
MAX_CELL_TEXT = 8 * MEGABYTE
"""Bytes of justifications, errors and warnings, after which a row has only its scores."""
MAX_DETAIL_TEXT = 4 * MEGABYTE
"""Characters of compressed detail."""


@dataclass
class Contents:
    """The executions in the page."""

    rows: list[Data] = field(default_factory=list)
    cells: dict[str, int] = field(default_factory=dict)
    """The JSON text of each different result, with the number by which rows refer to it."""
    details: dict[int, str] = field(default_factory=dict)
    """By an execution's position: its detail as JSON, deflated, in base 64."""
    missing: list[Data] = field(default_factory=list)
    bare_rows: int = 0
    changes_left_out: int = 0


def choose_contents(store: ExecutionStore, summary: Summary) -> Contents:
    """Fills the page up to its limits, with changed and failing executions first."""
    names = [metric.metric for metric in summary.metrics]
    changes: dict[str, dict[str, Data]] = defaultdict(dict)
    contents = Contents()
    for change in summary.changes or ():
        if change.kind != "missing":
            changes[change.execution][change.metric] = {"change": _change(change)}
        elif len(contents.missing) < MAX_ROWS:
            contents.missing.append({"id": change.execution, "metric": names.index(change.metric), **_change(change)})
        else:
            contents.changes_left_out += 1
    cell_text = detail_text = 0
    for position, row in store.rows(list(changes), MAX_ROWS):
        cells = row["cells"]
        if cell_text >= MAX_CELL_TEXT:
            cells = [bare(cell) for cell in cells]
            contents.bare_rows += 1
        changed = changes.pop(row["id"], {})
        texts = [jsontext.dumps(cell | changed.get(name, {})) for name, cell in zip(names, cells, strict=True)]
        cell_text += sum(len(text.encode()) for text in texts if text not in contents.cells)
        numbers = [contents.cells.setdefault(text, len(contents.cells)) for text in texts]
        contents.rows.append({"position": position, **row, "cells": numbers})
        has_room = len(contents.details) < MAX_DETAILS and detail_text < MAX_DETAIL_TEXT
        if has_room and (detail := store.detail(position)):
            contents.details[position] = base64.b64encode(zlib.compress(jsontext.dumps(detail).encode())).decode()
            detail_text += len(contents.details[position])
    contents.rows.sort(key=lambda row: row["position"])
    contents.changes_left_out += sum(map(len, changes.values()))
    return contents


def kind_of(change: Change) -> str:
    """`dropped`, `rose`, `missing` or `appeared`; or `changed`, as from one error to another."""
    if not change.before or not change.after:
        return change.kind
    if change.is_drop:
        return "dropped"
    before, after = change.before.get("score"), change.after.get("score")
    return "rose" if before is not None and after is not None and after > before else "changed"


def _change(change: Change) -> Data:
    return {"kind": kind_of(change), "before": _side(change.before), "after": _side(change.after)}


def _side(scores: Scores | None) -> Data | None:
    if not scores:
        return None
    if scores.get("score") is None:
        return {"words": scores["outcome"] + (f" ({scores['error']})" if "error" in scores else "")}
    each = [one["score"] if one["status"] == "completed" else None for one in scores["indicators"][:ROW_ITEMS]]
    return {"score": scores["score"]} | ({"each": each} if len(each) > 1 else {})
