"""Holds the executions on disk until the batch ends, because only then is it known which of them changed.

SQLite keeps a database without a name in a temporary file, which goes when the connection or the process does.
"""

import pickle
import sqlite3
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator

from metricrig.parser.common.files import MEGABYTE
from metricrig.parser.execution import Execution

from ...batch.run import ScoredExecution
from .records import Data, execution_detail, results_detail, table_row

MAX_DETAILS = 1000
"""Executions that open to their detail."""
MAX_STORED = 1024 * MEGABYTE
"""Bytes of detail after which no more is stored on the mere chance that its execution has changed."""

_KINDS = ("failed", "not-passing", "unscored")
_SCHEMA = """
    PRAGMA page_size = 32768;
    PRAGMA journal_mode = OFF;
    CREATE TABLE record (position INTEGER PRIMARY KEY, id BLOB, kind TEXT, lowest REAL, row BLOB);
    CREATE TABLE detail (position INTEGER PRIMARY KEY, packed BLOB);
    CREATE TABLE changed (id BLOB PRIMARY KEY);
"""
_MOST_TELLING_FIRST = """
    SELECT position FROM (
        SELECT position, lowest, CASE WHEN id IN changed THEN 'changed' ELSE kind END AS kind FROM record
    )
    ORDER BY kind IS NULL, row_number() OVER (PARTITION BY kind ORDER BY lowest, position), position LIMIT ?
"""


class ExecutionStore:
    """The rows and details of a batch. Its methods raise sqlite3.Error where the disk is full."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        weakref.finalize(self, self._database.close)
        self._kinds: Counter[str | None] = Counter()
        self._stored = 0

    def add(self, scored: ScoredExecution) -> None:
        """Stores an execution. Its envelope stays as it is, since few will be shown."""
        row = table_row(scored)
        states = {cell["state"] for cell in row["cells"]}
        kind = next((kind for kind in _KINDS if kind in states), None)
        lowest = min((float(cell["score"]) for cell in row["cells"] if cell["score"] is not None), default=None)
        self._kinds[kind] += 1
        position = self._kinds.total()
        values = (position, _key(row["id"]), kind, lowest, pickle.dumps(row))
        self._database.execute("INSERT INTO record VALUES (?, ?, ?, ?, ?)", values)
        if self._stored < MAX_STORED or (kind and self._kinds[kind] <= MAX_DETAILS):
            one = scored.execution
            parts = (one.envelope, dict(one.inputs), one.source, one.gaps) if isinstance(one, Execution) else None
            packed = pickle.dumps((results_detail(scored.results), parts))
            self._database.execute("INSERT INTO detail VALUES (?, ?)", (position, packed))
            self._stored += len(packed)

    def rows(self, changed: Iterable[str], limit: int) -> Iterator[tuple[int, Data]]:
        """Positions and rows, in the order in which they deserve room in the page.

        Changed, failed, non-passing and unscored executions take turns, so that a flood of one kind doesn't crowd out
        the others. The rest follow. Within a kind, the lowest scores lead.
        """
        execute = self._database.execute
        self._database.executemany("INSERT OR IGNORE INTO changed VALUES (?)", ((_key(one),) for one in changed))
        for (position,) in execute(_MOST_TELLING_FIRST, (limit,)).fetchall():
            (row,) = execute("SELECT row FROM record WHERE position = ?", (position,)).fetchone()
            yield position, pickle.loads(row)

    def detail(self, position: int) -> Data | None:
        """What a row opens to, if that was stored."""
        found = self._database.execute("SELECT packed FROM detail WHERE position = ?", (position,)).fetchone()
        if not found:
            return None
        results, parts = pickle.loads(found[0])
        return {"results": results} | (execution_detail(*parts) if parts else {})


def _key(execution: str) -> bytes:
    """An execution's id as bytes, because SQLite refuses text that holds half an emoji."""
    return execution.encode("utf-8", "surrogatepass")
