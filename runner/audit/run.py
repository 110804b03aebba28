"""An audit: every fault and every guess, tried on each metric."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from metricrig.parser.common.progress import tracked, working

from ..diagnosis.observations import Caught
from ..results.judge_calls import JudgeTally
from ..sandbox.pool import CancelToken
from ..scoring.evaluation import Evaluated, Evaluation
from ..scoring.metric import Metric
from ..scoring.scorer import Scorer
from ..scoring.varying import varied
from ..variations.faults import FAULTS
from ..variations.guesses import GUESSES, Guess
from .findings import Audit, FaultFinding, GuessFinding, MetricBasis, Tally, Trial
from .outcomes import (
    absent_data,
    asks_a_judge,
    hangs,
    hidden_errors,
    lacks_answer,
    missing_table,
    new_requests,
    outcome_of_fault,
    outcome_of_guess,
    passing,
    unalike,
)
from .places import place_of
from .sample import Sample
from .unread import unread_fields

MAX_TRIALS = 20
"""On how many executions a metric is tried, for each fault and each guess."""
MAX_GUESS_TRIALS = 60
"""The most trials of a guess, with the further executions that bring a new tool or a new type of output."""
MAX_HANGS = 3
"""A script that hangs on so many executions, and has ended on none, is run no more."""

_ByMetric = Mapping[str, Sequence[Evaluated]]


class Auditor:
    """Audits metrics on a sample of executions. Only with `record` does the scorer ask a model for new answers."""

    def __init__(
        self, sample: Sample, scorer: Scorer, *, record: bool = False, token: CancelToken | None = None
    ) -> None:
        self._sample, self._scorer, self._record, self._token = sample, scorer, record, token
        self._judge = JudgeTally()

    def audit(self, metrics: Sequence[Metric], *, strict: bool = False) -> Audit:
        """What the metrics would let through. Raises Cancelled once the token is cancelled."""
        sample = self._sample
        logged = self._logged(metrics)
        faults = self._faults({name: passing(results) for name, results in logged.items()})
        failed = {execution.id for execution in sample.with_failed_calls}
        varying = {name: unalike(results, failed) for name, results in logged.items()}
        guesses = [self._guess(name, metrics, varying) for name in tracked(GUESSES, "Trying guesses")]
        bases = [self._basis(name, results, strict=strict) for name, results in logged.items()]
        running = [logged[basis.metric] for basis in bases if not basis.never_runs]
        with working("Watching what is read"):
            unread = unread_fields(sample.executions, running, self._scorer, self._token) if running else []
        usage = self._judge.usage()
        return Audit(
            executions=sample.total,
            sampled=len(sample.executions),
            metrics=bases,
            faults=faults,
            guesses=[guess for guess in guesses if guess.metrics],
            unread=unread,
            with_failed_calls=len(failed),
            passed_with_failed_calls=sorted(failed & _passed_by_all(logged)),
            judge=usage if usage.replayed or usage.asked or usage.missing else None,
            strict=strict,
        )

    def _score(self, evaluations: Sequence[Evaluation], *, record: bool = False) -> Iterator[Evaluated]:
        return self._scorer.score(evaluations, record=record, token=self._token)

    def _score_in_rounds(
        self, evaluations: Mapping[str, Sequence[Evaluation]], is_enough: Callable[[list[bool]], bool]
    ) -> Iterator[Evaluated]:
        """Each metric's results, in rounds that double in size.

        Before each round, `is_enough` is given whether each of a metric's results so far hung. True ends its rounds.
        """
        hung: dict[str, list[bool]] = {name: [] for name in evaluations}
        while due := [
            evaluation
            for name, own in hung.items()
            if not is_enough(own)
            for evaluation in evaluations[name][len(own) : 2 * len(own) + 1]
        ]:
            for done in self._score(due):
                hung[done.result.metric].append(hangs(done.result))
                yield done

    def _logged(self, metrics: Sequence[Metric]) -> _ByMetric:
        """Each metric's results on the executions as they are. Inputs have their test values, as in `run`."""
        executions = self._sample.executions
        evaluations = {
            metric.name: [Evaluation(metric, run, use_test_values=True, needs_tables=True) for run in executions]
            for metric in metrics
        }
        results = self._score_in_rounds(evaluations, lambda hung: len(hung) >= MAX_HANGS and all(hung))
        logged: dict[str, list[Evaluated]] = {name: [] for name in evaluations}
        for done in tracked(results, "Scoring", len(metrics) * len(executions)):
            logged[done.result.metric].append(done)
        asking = [(own, _asking_a_judge(own)) for own in logged.values()]
        first = [(own, place) for own, places in asking for place in places[:MAX_TRIALS]]
        if self._record:  # A judge is asked about no more executions than the trials could use.
            self._score_again(first, record=True)
            # Its new answers hold for the others too, where they send the same requests.
            self._score_again([(own, place) for own, places in asking for place in places[MAX_TRIALS:]])
        self._judge.add(call for own, place in first for call in own[place].result.judge_calls)
        return logged

    def _score_again(self, places: Sequence[tuple[list[Evaluated], int]], *, record: bool = False) -> None:
        """Replaces the result at each of these places in a list."""
        again = list(self._score([own[place].evaluation for own, place in places], record=record))
        for (own, place), done in zip(places, again, strict=True):
            own[place] = done

    def _basis(self, name: str, logged: Sequence[Evaluated], *, strict: bool) -> MetricBasis:
        results = [done.result for done in logged]
        states = ["unjudged" if lacks_answer(result) else result.state for result in results]
        counts: Counter[str] = Counter(states)
        judged = _asking_a_judge(logged)[:MAX_TRIALS]
        within_reach = [done for at, done in enumerate(logged) if at in judged or not lacks_answer(done.result)]
        gives_up = all(done.result.state == "unscored" for done in within_reach)
        return MetricBasis(
            metric=name,
            passes=len(passing(logged)),
            states=counts,
            examples=[results[states.index(state)] for state, _ in counts.most_common()],
            missing_tables=[warning for result in results if result.incomplete and (warning := missing_table(result))],
            absent_data=absent_data(results),
            gives_up=gives_up,
            caught=self._caught(within_reach) if strict and gives_up else None,
        )

    def _caught(self, logged: Sequence[Evaluated]) -> Caught | None:
        """The first error of broken code that a script caught, as a watched run on each execution shows."""
        replies = self._scorer.replies((done.evaluation.probed("watch") for done in logged), self._token)
        errors = [error for reply in tracked(replies, "Watching", len(logged)) for error in hidden_errors(reply)]
        return errors[0] if errors else None

    def _trials(self, name: str, candidates: _ByMetric) -> list[Trial]:
        """Each metric's trials of a fault or a guess, on the first of its executions in which that changes anything.

        A metric's trials end once it has hung, since each hang costs a whole timeout.
        """
        shared: dict[str, Evaluation | None] = {}
        changes_payload = name in FAULTS or GUESSES[name].make is not None

        def after(before: Evaluation) -> Evaluation | None:
            if not changes_payload:
                return varied(before, name)
            if (key := before.execution.id) not in shared:
                shared[key] = varied(before, name, lambda: self._sample.failures)
            return replace(before, execution=made.execution) if (made := shared[key]) else None

        befores: dict[tuple[str, str], Evaluated] = {}
        afters: dict[str, list[Evaluation]] = {metric: [] for metric in candidates}
        for metric, own in candidates.items():
            chosen, seen = afters[metric], set[tuple[str, str]]()
            for done in own:
                if len(chosen) >= (MAX_TRIALS if name in FAULTS else MAX_GUESS_TRIALS):
                    break
                outputs = self._sample.output_types[done.evaluation.execution.id]
                if (len(chosen) < MAX_TRIALS or outputs - seen) and (made := after(done.evaluation)):
                    befores[metric, done.result.execution] = done
                    chosen.append(made)
                    seen |= outputs
        results = list(self._score_in_rounds(afters, any))
        return [Trial(befores[done.result.metric, done.result.execution], done) for done in results]

    def _faults(self, candidates: _ByMetric) -> list[FaultFinding]:
        tallies = {name: {metric: Tally() for metric in candidates} for name in FAULTS}

        def count(name: str, trial: Trial) -> None:
            tallies[name][trial.before.result.metric].add(outcome_of_fault(trial), trial)
            self._judge.add(trial.after.result.judge_calls)

        waiting = []
        for name in tracked(FAULTS, "Trying faults"):
            for trial in self._trials(name, candidates):
                if self._record and any(call.judge_calls for call in new_requests(trial)):
                    waiting.append((name, trial))
                else:
                    count(name, trial)
        answered = self._score([trial.after.evaluation for _, trial in waiting], record=True)
        for (name, trial), done in zip(waiting, answered, strict=True):
            count(name, Trial(trial.before, done))
        return [FaultFinding(name, fault.description, tallies[name]) for name, fault in FAULTS.items()]

    def _guess(self, name: str, metrics: Sequence[Metric], candidates: _ByMetric) -> GuessFinding:
        guess = GUESSES[name]
        tallies = {metric.name: Tally() for metric in metrics if _is_open(guess, metric)}
        for trial in self._trials(name, {metric: candidates[metric] for metric in tallies}):
            tallies[trial.before.result.metric].add(outcome_of_guess(trial), trial)
        for tally in tallies.values():
            if example := tally.example():
                tally.place = place_of(guess, example, self._scorer, self._token)
        return GuessFinding(name, guess.description, guess.advice, tallies)


def _is_open(guess: Guess, metric: Metric) -> bool:
    """Whether to try a guess on a metric. Not the form that it runs in anyway, nor a mode if its author chose one."""
    if guess.is_compatibility_mode:
        return "mode" not in metric.file.given and "mode" not in metric.settings.flags
    return guess.form != metric.settings.forms[0]


def _asking_a_judge(logged: Sequence[Evaluated]) -> list[int]:
    """The places of the executions on which the script asks a judge."""
    return [place for place, done in enumerate(logged) if asks_a_judge(done.result)]


def _passed_by_all(logged: _ByMetric) -> set[str]:
    """The executions that every metric passes, or gives its best score. A metric that gives no score has no say."""
    passed, faulted = set[str](), set[str]()
    for own in logged.values():
        good = [done.result for done in passing(own)]
        best = {result.execution for result in good if result.passed or result.score == good[0].score}
        passed |= best
        faulted |= {done.result.execution for done in own if done.result.score is not None} - best
    return passed - faulted
