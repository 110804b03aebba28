"""An audit in the terminal: the worst first, and each finding with the command that shows it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from metricrig.parser.common.phrases import listed

from ...audit.findings import Audit, FaultFinding, GuessFinding, Tally, Trial, TrialOutcome, metrics_with
from ...results.result import Result
from ...results.warning import ScriptWarning
from .output import Tone, command_line, count, paint, safe, shorten, width, wrap
from .results import usage_lines

MAX_TOOLS = 8
MAX_FIELDS = 5
MAX_CAUSE = 240

_Command = Callable[[str, Trial], str]


def audit_lines(audit: Audit, sources: Sequence[str], flags: Sequence[str]) -> Iterator[str]:
    """The whole audit. `sources` and `flags` are what a command needs to show a finding again."""

    def command(name: str, trial: Trial) -> str:
        metric = trial.before.evaluation.metric
        script = metric.file.path.as_posix() if metric.file.settings.script else metric.script.file
        words = ["run", script, *sources, "--plan", trial.before.result.execution, "--vary", name, *flags]
        return paint(f"    {command_line(words)}", "faint")

    among = f"{audit.sampled:,} of " * (audit.sampled < audit.executions)
    yield f"Audited {count(len(audit.metrics), 'metric')} on {among}{count(audit.executions, 'execution')}."
    yield from _section("Faults that no metric notices", "bad", _unnoticed(audit, command))
    yield from _section("Scripts that fail on a fault", "bad", _escapes(audit, "failed", command))
    title = "Faults that go unscored, and so leave the pass rate"
    yield from _section(title, "warn", _escapes(audit, "unscored", command))
    yield from _section("Scores that hang on a guess about the platform", "bad", _guesses(audit, command))
    yield from _section("Faults that are noticed", "good", _noticed(audit))
    yield from _section("Not tried", "warn", _untried(audit))
    yield from _section("Fields that vary, and that no metric reads", "strong", _unread(audit))
    yield ""
    yield from _closing(audit, sources)


def _section(title: str, tone: Tone, lines: Iterable[str]) -> list[str]:
    return ["", paint(title, tone), *shown] if (shown := list(lines)) else []


def _item(text: str) -> str:
    """A finding's sentence, whose later lines hang under the first."""
    return wrap(text, "    ")[2:]


def _unnoticed(audit: Audit, command: _Command) -> Iterator[str]:
    faults = [fault for fault in audit.faults if fault.was_tried and not fault.caught_by]
    for fault in faults:
        remarks = [f"{name} catches only {_share(tally, 'caught')}." for name, tally in _most(fault, "caught")[:2]]
        if untried := [name for name, tally in metrics_with(fault, "incomplete").items() if not tally.tried]:
            remarks.append(f"{listed(untried, 3)} might, but can't be tried on these logs.")
        mark = "*" * bool(metrics_with(fault, "unjudged"))
        yield _item(" ".join([f"{fault.name}{mark}: {fault.description}.", *remarks]))
        tallies = [tally for _, tally in (*_most(fault, "caught"), *_most(fault, "missed"))] or fault.metrics.values()
        examples = (tally.example(("missed", "unjudged", "unscored", "failed")) for tally in tallies)
        yield command(fault.name, next(filter(None, examples)))
    if judged := dict.fromkeys(name for fault in faults for name in metrics_with(fault, "unjudged")):
        yield _item(f"* The judge of {listed(judged, 3)} might notice, but hasn't been asked.")


def _most(fault: FaultFinding, outcome: TrialOutcome) -> list[tuple[str, Tally]]:
    return sorted(metrics_with(fault, outcome).items(), key=lambda item: -item[1].counts[outcome])


def _share(tally: Tally, outcome: TrialOutcome) -> str:
    return f"{tally.counts[outcome]} of {tally.tried}"


def _escapes(audit: Audit, outcome: TrialOutcome, command: _Command) -> Iterator[str]:
    """For each metric, and each line at which it fails, the faults that end so."""
    found: dict[object, list[tuple[str, Tally]]] = defaultdict(list)
    for fault in audit.faults:
        for metric, tally in metrics_with(fault, outcome).items():
            error = tally.examples[outcome].after.result.error
            found[metric, error and (error.file, error.line)].append((fault.name, tally))
    for faults in found.values():
        trial = faults[0][1].examples[outcome]
        shares = ", ".join(f"{name} ({_share(tally, outcome)})" for name, tally in faults)
        yield _item(f"{trial.after.result.metric}: {shares}. {_reason(trial.after.result)}")
        yield command(faults[0][0], trial)


def _reason(result: Result) -> str:
    """Why a result has no score."""
    if error := result.error:
        cause = re.sub(r"(?<=\.) [^:]*:$", "", error.summary)  # Such a colon leads to lines that aren't shown.
        return (f"{error.file}:{error.line}: " if error.line else "") + shorten(cause, MAX_CAUSE)
    return f'It says "{shorten(result.indicators[0].value, 100)}"' if result.indicators else ""


def _cause(warning: ScriptWarning) -> str:
    """A warning's message, after its place in the script."""
    return f"{warning.file}:{warning.line}: " * bool(warning.line) + warning.message


def _guesses(audit: Audit, command: _Command) -> Iterator[str]:
    """Each guess that moves a score. A metric is named once for each remedy."""
    told: set[tuple[str, str]] = set()
    for guess in audit.guesses:
        moved = {
            name: tally for name, tally in metrics_with(guess, "changed").items() if (name, guess.advice) not in told
        }
        told.update((name, guess.advice) for name in moved)
        if moved:
            yield from _guess(guess, list(moved.values()), command)


def _guess(guess: GuessFinding, tallies: Sequence[Tally], command: _Command) -> Iterator[str]:
    yield _item(f"{guess.name}: {guess.description}.")
    for tally in tallies:
        before, after = (done.result for done in tally.examples["changed"])
        place = f", at {tally.place.file}:{tally.place.line}" if tally.place else ""
        change = f"such as {before.headline} to {after.headline}" if before.headline != after.headline else "in part"
        yield safe(f"    {before.metric}{place}: {_share(tally, 'changed')} change, {change}")
    yield wrap(guess.advice, "    ")
    yield command(guess.name, tallies[0].examples["changed"])


def _noticed(audit: Audit) -> Iterator[str]:
    for fault in (fault for fault in audit.faults if fault.caught_by):
        shares = (f"{name} ({_share(fault.metrics[name], 'caught')})" for name in fault.caught_by)
        yield _item(f"{fault.name}: {listed(shares, 4)}")


def _untried(audit: Audit) -> Iterator[str]:
    for basis in (basis for basis in audit.metrics if not basis.passes):
        states = ", ".join(f"{number:,} {state.replace('-', ' ')}" for state, number in basis.states.most_common())
        yield _item(f"{basis.metric} passes no execution, so it has none to damage: {states}.")
        reasons = [_reason(result) for result in basis.examples if result.score is None]
        reasons += [_cause(warning) for warning in basis.absent_data if warning not in basis.missing_tables]
        if caught := basis.caught:
            reasons.append(f"{caught.file}:{caught.line}: A catch hid {shorten(caught.message, MAX_CAUSE)}")
        yield from (wrap(reason, "    ") for reason in reasons if reason)
    for basis in (basis for basis in audit.metrics if basis.missing_tables):
        cause, executions = _cause(basis.missing_tables[0]), count(len(basis.missing_tables), "execution")
        yield _item(f"{basis.metric} gets no faults in {executions}, for want of a table. {cause}")
    if any(basis.passes for basis in audit.metrics) and (
        idle := [fault.name for fault in audit.faults if not fault.was_tried]
    ):
        yield _item(f"{', '.join(idle)}: nothing to change, or to count, in the executions that pass.")
    findings: list[FaultFinding | GuessFinding] = [*audit.faults, *audit.guesses]
    remarks: list[tuple[Sequence[FaultFinding | GuessFinding], TrialOutcome, str]] = [
        (audit.faults, "unjudged", "faults that send a judge a new request. That needs its `prompt`, and --record"),
        (audit.guesses, "unjudged", "guesses that change what a judge is sent"),
        (findings, "incomplete", "trials that need missing data, such as a gap, a table or changed log rows"),
    ]
    for among, outcome, remark in remarks:
        if metrics := dict.fromkeys(chain.from_iterable(metrics_with(finding, outcome) for finding in among)):
            names = [finding.name for finding in among if metrics_with(finding, outcome)]
            yield _item(f"{listed(metrics, 4)}: {remark} ({listed(names, 3)}).")


def _unread(audit: Audit) -> Iterator[str]:
    paths: dict[str, list[str]] = defaultdict(list)
    for field in audit.unread:
        paths[field.tool].append(field.path)
    for tool, own in list(paths.items())[:MAX_TOOLS]:
        forms = (f"  {shorten(tool, 40)}: {safe(listed(own, limit))}" for limit in range(MAX_FIELDS, 0, -1))
        yield next(
            (form for form in forms if len(form) <= width()), f"  {shorten(tool, 40)}: {count(len(own), 'field')}"
        )
    if len(paths) > MAX_TOOLS:
        yield f"  and {count(len(paths) - MAX_TOOLS, 'more tool')}, which --json lists"


def _closing(audit: Audit, sources: Sequence[str]) -> Iterator[str]:
    if passed := audit.passed_with_failed_calls:
        total = audit.with_failed_calls
        share = f"{len(passed):,} of the {total:,} executions" if total > 1 else "the one execution"
        sentence = f"Every metric that gives a score passes {share} with a failed call: {listed(passed, 3)}."
        yield paint(wrap(sentence), "warn")
        yield paint(f"    {command_line(['show', *sources, '--plan', passed[0]])}", "faint")
    sound = [
        basis.metric
        for basis in audit.metrics
        if (own := [guess.metrics[basis.metric] for guess in audit.guesses if basis.metric in guess.metrics])
        and basis.example.score is not None
        and any(tally.tried for tally in own)
        and all(tally.counts["same"] == tally.counts.total() for tally in own)
    ]
    if sound:
        yield paint(wrap(f"On the executions tried, no guess changes a score of {listed(sound, 12)}."), "good")
    if audit.judge:
        yield from usage_lines(audit.judge, "Judge: ")
    if audit.problems:
        yield paint(wrap(f"--strict: {listed((problem[:-1] for problem in audit.problems), 3)}."), "bad")
    else:
        yield "To require a catch, give a case `vary: NAME` and `expect: {verdict: fail}`."
