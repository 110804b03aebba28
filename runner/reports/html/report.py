"""`report.html`: one offline file. Jinja draws the summary, and the page's script draws the executions."""

import base64
import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup

from metricrig.parser.common import json_text as jsontext
from metricrig.parser.common.errors import FileError
from metricrig.parser.common.files import replacing

from ...batch.run import ScoredExecution
from ...batch.summary import ADVICE, Summary
from ...scoring.metric import Metric
from ..results import number, place
from ..summary import BAND_TONES
from ..terminal import count, safe
from . import records
from .charts import chart
from .contents import Contents, choose_contents, kind_of
from .store import ExecutionStore

_SCRIPTS = ("dom.js", "data.js", "scores.js", "record.js", "table.js", "page.js")
_STYLES = ("page.css", "records.css")


class HtmlReport:
    """Gathers what the page shows, within a bounded size."""

    def __init__(self, metrics: Sequence[Metric]) -> None:
        self._metrics = metrics
        self._store = ExecutionStore()
        self._below_mark: Counter[str] = Counter()
        self._fault: sqlite3.Error | None = None

    def add(self, scored: ScoredExecution) -> None:
        """Takes in one execution. A full temporary folder is reported by `write`, so that it costs only this report."""
        for metric, result in zip(self._metrics, scored.results, strict=True):
            mark = metric.settings.pass_at
            if result.passed is False and mark is not None and (result.score or 0) < mark:
                self._below_mark[metric.name] += 1
        if not self._fault:
            try:
                self._store.add(scored)
            except sqlite3.Error as fault:
                self._fault = fault

    def write(self, path: Path, summary: Summary) -> None:
        """Writes the page."""
        try:
            if self._fault:
                raise self._fault
            contents = choose_contents(self._store, summary)
        except sqlite3.Error as fault:
            cause = f"can't be written, as its records couldn't be kept in the temporary folder: {fault}."
            raise FileError(path, f"{cause} Make room there, or name another in TMPDIR (TMP on Windows).") from None
        with replacing(path) as file:
            file.writelines(part.encode() for part in _template().generate(self._variables(summary, contents)))

    def _variables(self, summary: Summary, contents: Contents) -> dict[str, Any]:
        script, style = ("\n".join(map(_source, names)) for names in (_SCRIPTS, _STYLES))
        metrics = [
            {"name": metric.name, "indicators": [one.name for one in metric.settings.indicators]}
            for metric in self._metrics
        ]
        marks = [metric.settings.pass_at for metric in self._metrics]
        marks += [one.pass_at for metric in self._metrics for one in metric.settings.indicators]
        changes: dict[str, Counter[str]] = defaultdict(Counter)
        for change in summary.changes or ():
            changes[change.metric][kind_of(change)] += 1
        return {
            "summary": summary,
            "contents": contents,
            "below_mark": self._below_mark,
            "changes": changes,
            "all_changes": sum(changes.values(), Counter[str]()),
            "limits": records,
            "policy": f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
            "base-uri 'none'; form-action 'none'",
            "script": script,
            "style": style,
            "data": {
                "metrics": map(jsontext.dumps, metrics),
                "marks": map(jsontext.dumps, marks),
                "rows": map(jsontext.dumps, contents.rows),
                "missing": map(jsontext.dumps, contents.missing),
                "cells": contents.cells,
                "details": map(jsontext.dumps, contents.details.items()),
            },
        }


def _template() -> Template:
    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else safe(value),
    )
    environment.globals |= {"chart": chart, "excerpt": records.excerpt, "place": place}
    environment.globals |= {"ADVICE": ADVICE, "BAND_TONES": BAND_TONES}
    environment.filters |= {
        "counted": count,
        "number": number,
        "rounded": _rounded,
        "thousands": "{:,}".format,
        "percent": _percent,
        # Inside a script element only `<` can end the text or change how it is read.
        "embedded": lambda json_text: Markup(json_text.replace("<", "\\u003c")),
    }
    return environment.get_template("page.html")


def _percent(rate: float) -> str:
    """To one decimal place, and never rounded to all or none."""
    return f"{min(max(rate, 0.1), 99.9):.1f}%" if 0 < rate < 100 else f"{rate:.0f}%"


def _rounded(value: float) -> str:
    """To about four digits, or more where four would pass a fraction off as a whole number."""
    if 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    texts = (f"{value:.{digits}g}" for digits in range(4, 18))
    return next(text for text in texts if value % 1 == 0 or float(text) % 1)


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
