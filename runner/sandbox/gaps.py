"""The host's side of the gap probe, `gaps.js`: which gaps a script used, and the warning `missing-source` for them."""

from collections import defaultdict
from collections.abc import Sequence

from metricrig.parser.common.paths import keys_in, script_path
from metricrig.parser.gaps import advice_for, is_of_a_transcript, transcript_advice_for

from ..results.result import PARSER_TOOL
from ..results.warning import ScriptWarning
from ..script.flow import line_that_searches, only_holds
from ..script.source import Script
from ..settings.envelope import EnvelopeForm
from .jobs import Delivery
from .syntax_check import Place

MAX_FIELDS_NAMED = 4


def gap_paths(gaps: Sequence[str], form: EnvelopeForm) -> list[list[str]]:
    """Each gap as the steps that lead to it from the parser's output."""
    start = ("output", "payload") if form.startswith("wrapped") else ("payload",)
    return [[*start, *keys_in(gap)] for gap in gaps]


class GapUses:
    """The gaps that one evaluation has used, by the file and line of their first use."""

    def __init__(self, script: Script, delivery: Delivery) -> None:
        self._script = script
        self._delivery = delivery
        self._first_uses: dict[str, tuple[str, int | None]] = {}

    def note(self, number: int, place: Place | None, *, may_be_unused: bool) -> bool:
        """Notes that a gap was touched, and tells whether that is a use. A read into an unused variable isn't."""
        gap = self._delivery.gaps[number]
        if may_be_unused and place and only_holds(place.script, gap.rpartition(".")[2]):
            return False
        self._first_uses.setdefault(gap, (place.script.file, place.line) if place else (self._script.file, None))
        return True

    def warnings(self) -> list[ScriptWarning]:
        """A warning for each line that used any gap."""
        if not self._delivery.gaps:
            return []
        uses = self._first_uses.copy()  # An overdue script is still running.
        is_text = self._delivery.form.endswith("string")
        if is_text and (searching := line_that_searches(self._script, f"{PARSER_TOOL}.output")):
            uses = dict.fromkeys(self._delivery.gaps, (self._script.file, searching)) | uses
        by_line = defaultdict(list)
        for gap, place in uses.items():
            by_line[place].append(gap)
        return [
            ScriptWarning(code="missing-source", message=self._message(gaps), file=file, line=line)
            for (file, line), gaps in by_line.items()
        ]

    def _message(self, gaps: list[str]) -> str:
        *first, last = dict.fromkeys(script_path(keys_in(gap), indexes=False) for gap in gaps)
        if len(first) > MAX_FIELDS_NAMED:
            first, last = first[:MAX_FIELDS_NAMED], f"{len(first) + 1 - MAX_FIELDS_NAMED} more fields"
        fields = f"{', '.join(first)} and {last}" if first else last
        rows = self._delivery.rows
        if not rows and is_of_a_transcript(self._delivery.envelope or ""):
            source, advice = "transcript", transcript_advice_for(gaps)
        else:
            source, advice = "export", advice_for(gaps, rows)
        return (
            f"The {source} couldn't fill {fields}, so the platform's score may differ. "
            f"{advice}, or put `allow: [missing-source]` in a case. "
            "In the settings, that makes `eval` and `audit` count it too."
        )
