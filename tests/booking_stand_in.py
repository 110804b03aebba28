"""Writes example_metrics/bookings/judged.recordings/. Three rules stand in for a model, and nothing is sent anywhere.

python tests/booking_stand_in.py
"""

import json
from pathlib import Path

from metricrig import load_executions
from metricrig.instance.judges.recordings import Recording, save_answer
from metricrig.scoring.evaluation import Evaluation
from metricrig.scoring.metric import load_metric
from metricrig.scoring.scorer import Scorer

BOOKINGS = Path(__file__).resolve().parent.parent / "example_metrics/bookings"


def grade(prompt):
    _, request, call = prompt.split("\n")
    call = json.loads(call.removeprefix("Call: "))
    if "booking" not in call["output"]:
        return {"grade": 1, "reason": "Nothing was booked."}
    if call["inputs"]["day"] not in request:
        return {"grade": 3, "reason": "The room was booked, but for another day."}
    return {"grade": 5, "reason": "The room was booked as asked."}


if __name__ == "__main__":
    metric = load_metric(BOOKINGS / "judged.js", {})
    with Scorer(1) as scorer:
        for done in scorer.score(Evaluation(metric, one) for one in load_executions(BOOKINGS / "before.jsonl")):
            for call in done.result.judge_calls:
                answer = json.dumps(grade(call.prompt))
                recording = Recording(
                    model="rule-based-stand-in", request=call.request, prompt=call.prompt, answer=answer
                )
                save_answer(BOOKINGS / "judged.recordings", call.key, recording)
