"""The judge that docs/verdicts.md checks gave the answers that the page says it did."""

import json

from booking_stand_in import grade
from support import ROOT

from metricrig.instance.judges.recordings import keys_in, read_answer


def test_the_recorded_answers_are_the_stand_ins():
    folder = ROOT / "example_metrics/bookings/judged.recordings"
    recordings = [read_answer(folder, key) for key in keys_in(folder)]
    assert recordings
    assert [json.loads(one.answer) for one in recordings] == [grade(one.prompt) for one in recordings]
