"""Names for cases, such as "two failed calls, the agent says 'sorry'". A shrunk scenario holds only what matters."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from metricrig.parser.common.json_text import as_text, dumps
from metricrig.parser.common.paths import data_in_text
from metricrig.parser.common.phrases import clipped
from metricrig.parser.parts import as_data

from ...executions.failures import shows_failure
from ...executions.steps import FALLBACK
from .scenarios import PLAIN_AGENTS, PLAIN_TALK, PLAIN_TEXTS, PLAIN_TOOLS, Scenario, key_at, places
from .values import FILLER

_MAX_NAME = 100
_MAX_QUOTE = 32
_NUMBERS = ["no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_FAULTS = {
    "throw": "is down",
    "request": "refuses the request",
    "capability": "reports an error",
    "timeout": "times out",
    "connection": "can't be reached",
}
_OTHER_TOOL = " to another tool"
_PARSER = {"error": "the parser failed", "missing": "the parser gave nothing"}


def names_for(scenarios: Sequence[Scenario]) -> list[str]:
    """A name for each scenario. What many of them share goes unsaid, unless two names would then be the same."""
    uses = _uses(scenarios)
    if not any("page" in call["inputs"] for scenario in scenarios for call in scenario.get("calls", ())):
        uses["identical"] = len(scenarios) + 4  # No case has needed its calls to differ.
    most = max(len(scenarios) * 0.35, 3)
    given = Counter(name for scenario in scenarios for name, value in scenario["inputs"].items() if value is not None)
    inputs = [name for name, count in given.most_common() if count > most]
    tools = [detail for detail, count in uses.items() if detail.startswith(" to '") and count > 2]
    if len(tools) > 1:  # The script tells these tools apart, so none goes unsaid.
        uses.subtract({tool: uses[tool] for tool in tools})
    elif tools and uses[tools[0]] > most:
        uses[_OTHER_TOOL] = -1  # One tool goes unsaid, so a call to any other must say that it is.
    short = [_Namer(uses, most, inputs).name(scenario) for scenario in scenarios]
    long = [_Namer(uses, len(scenarios), inputs).name(scenario) for scenario in scenarios]
    names = [name if short.count(name) == 1 else full for name, full in zip(short, long, strict=True)]
    for name in [name for name, count in Counter(names).items() if 1 < count < len(names)]:
        twins = [place for place, other in enumerate(names) if other == name]  # They are named by how they differ.
        for place, other in zip(twins, _by_difference([scenarios[place] for place in twins]), strict=True):
            names[place] = other
    return names


def _by_difference(scenarios: Sequence[Scenario]) -> list[str]:
    uses = _uses(scenarios)
    return [_Namer(uses, len(scenarios) - 1).name(scenario) for scenario in scenarios]


def _uses(scenarios: Sequence[Scenario]) -> Counter[str]:
    """How many of the scenarios have each detail."""
    uses: Counter[str] = Counter()
    for scenario in scenarios:
        namer = _Namer(Counter(), 0)
        namer.name(scenario)
        uses.update(namer.said)
    return uses


class _Namer:
    """Names one scenario, by its rarest details."""

    def __init__(self, uses: Counter[str], most: float, usual_inputs: Sequence[str] = ()) -> None:
        """`uses` counts the scenarios that have each detail. One that more than `most` of them have goes unsaid."""
        self._uses, self._most, self._usual_inputs = uses, most, usual_inputs
        self.said: set[str] = set()
        self._details_of_a_call = 2

    def name(self, scenario: Scenario) -> str:
        parts = [_PARSER[scenario["parser"]]] if "parser" in scenario else []
        parts += [f"a payload without {_last_key(path)}" for path in scenario.get("remove", ())]
        others = [*self._talk(scenario), *self._settings(scenario), *self._rows(scenario), *_judges(scenario)]
        rare = self._rare(others)
        others = [part for part in others if part in rare]
        if calls := scenario.get("calls"):
            whole, short = _Namer(Counter(), 0)._calls(calls), self._calls(calls)
            while len(short) > _MAX_NAME and self._details_of_a_call:
                self._details_of_a_call -= 1
                short = self._calls(calls)
            is_usual = not self._rare([whole]) or short == "a call" != whole
            parts += [] if is_usual and (parts or others) else [short]
        while len(", ".join(parts + others)) > _MAX_NAME and len(parts + others) > 1 and rare:
            others.remove(rare.pop())
        empty = [f"no {table} records" for table, rows in scenario.get("tables", {}).items() if not rows]
        is_bare = len(", ".join(parts + others)) < _MAX_NAME / 3
        parts += [*others, *(self._rare(empty)[:1] if is_bare else ())]
        lacking = [name for name in self._usual_inputs if scenario["inputs"].get(name) is None]
        parts = parts or [f"no {name}" for name in lacking[:1]]
        name = (", ".join(parts) or "no calls") + (f", as {scenario['as']}" if "as" in scenario else "")
        return name if len(name) <= _MAX_NAME else name[:_MAX_NAME].rsplit(" ", 1)[0].rstrip(",") + "..."

    def _rare(self, details: Iterable[str]) -> list[str]:
        """The details that are worth saying, the rarest first."""
        details = list(dict.fromkeys(details))
        self.said.update(details)
        return sorted((found for found in details if self._uses[found] <= self._most), key=self._uses.__getitem__)

    def _calls(self, calls: list[dict[str, Any]]) -> str:
        """A phrase for the calls, agent by agent; or, past three turns, for all the calls together."""
        agents = list(dict.fromkeys(call["agent"] for call in calls))
        turns = [(agent, list(own)) for agent, own in groupby(calls, lambda call: call["agent"])]
        if len(turns) > 3:
            return f"{self._kinds(calls)} by {_many(len(agents), 'agent')} in turn"
        phrases: list[str] = []
        for agent, own in turns:
            by = ["the first agent", "another agent", "a third agent"][agents.index(agent)]
            by = agent if agent not in PLAIN_AGENTS else by if phrases else ""
            phrases.append(self._kinds(own) + "".join(self._rare([f" by {by}"] * bool(by))))
        return ", then ".join(phrases)

    def _kinds(self, calls: list[dict[str, Any]]) -> str:
        groups = [(kind, list(alike)) for kind, alike in groupby(calls, self._kind)]
        is_in_order = len(groups) < 3 or len(groups) == len(dict(groups))
        if not is_in_order:
            groups = [(kind, [call for call in calls if self._kind(call) == kind]) for kind in dict(groups)]
        phrases = []
        for (noun, rest), alike in groups:
            if len(alike) > 1 and all(call == alike[0] for call in alike) and not self._uses["identical"]:
                noun = f"identical {noun}"
            elif (tools := len({call["name"] for call in alike})) > 1:
                rest += " to different tools" if tools == len(alike) else f" to {_many(tools, 'tool')}"
            rest = rest.replace(" that returns ", " that return ") if len(alike) > 1 else rest
            phrases.append(_many(len(alike), noun) + rest)
        return (", then " if is_in_order else " and ").join(phrases)

    def _kind(self, call: dict[str, Any]) -> tuple[str, str]:
        """A call's noun, and what follows the noun."""
        output = call["output"] if (data := data_in_text(call["output"])) is None else data
        inputs = {key: value for key, value in call["inputs"].items() if key != "page"}
        if call["name"] == FALLBACK:
            is_answer = output != {}
            return ("reply", f" {_shown(output)} from the user") if is_answer else ("FALLBACK call", "")
        tool = [f" to {_shown(call['name'])}"]
        if call["name"] in PLAIN_TOOLS:
            tool = [_OTHER_TOOL] * (self._uses[_OTHER_TOOL] < 0)
        details = self._rare([*_details(inputs), *_details(output)])[: self._details_of_a_call]
        rest = "".join(self._rare(tool)) + (f" with {' and '.join(details)}" if details else "")
        if not isinstance(output, dict) or (output != call["output"] and not details):
            rest += f" that returns {_shown(call['output'])}"
        elif output != call["output"]:
            rest += " as JSON text"
        return "failed call" if shows_failure(call["output"]) else "call", rest

    def _talk(self, scenario: Scenario) -> Iterator[str]:
        messages = scenario.get("messages", PLAIN_TALK)
        if messages == PLAIN_TALK:
            return
        said = [turn for turn in messages if turn not in PLAIN_TALK]
        for role, own in groupby(messages, lambda turn: turn["role"]) if said else ():
            turns = list(own)
            if any(turn in said for turn in turns):
                yield f"the {role} says {' and then '.join(_shown(turn['message']) for turn in turns)}"
        if not said:
            counts = [(role, len(list(own))) for role, own in groupby(messages, lambda turn: turn["role"])]
            yield ", then ".join(f"{_many(n, 'message')} from the {role}" for role, n in counts) or "no messages"

    def _settings(self, scenario: Scenario) -> Iterator[str]:
        given = [*scenario["inputs"].items(), *scenario.get("properties", {}).items(), *scenario.get("set", {}).items()]
        for path, value in given:
            if path == "executionOutputs.agents":
                yield "no agent ran" if value == [] else "other agents ran"
            elif isinstance(value, dict | list) and (details := list(_details(value))):
                yield f"{_last_key(path)} has {' and '.join(details[:2])}"
            elif value is not None:
                yield f"{_last_key(path)} is {_shown(value)}"

    def _rows(self, scenario: Scenario) -> Iterator[str]:
        """A phrase for each table's rows. A field that points to another of the scenario's rows isn't mentioned."""
        tables = scenario.get("tables", {})
        ids = [row["sys_id"] for rows in tables.values() for row in rows if "sys_id" in row]
        for table, rows in (entry for entry in tables.items() if entry[1]):
            cells = [{key: value for key, value in row.items() if value not in ids} for row in rows]
            own = [{key: row[key] for key in row if sum(o.get(key) == row[key] for o in cells) == 1} for row in cells]
            details = self._rare(detail for row in own[::-1] for detail in _details(row, "another"))
            records = _many(len(rows), f"{table} record")
            if details:
                yield f"{records}{', one' * (len(rows) > 1)} with {' and '.join(details[:2])}"
            else:
                same = list(cells[0]) if len(rows) > 1 else []
                yield records + (f" with the same {' and '.join(same[:2])}" if same else "")


def _judges(scenario: Scenario) -> Iterator[str]:
    answers = [("the judge", answer) for answer in scenario.get("skills", {}).values()]
    for who, answer in answers + [("the server", answer) for answer in scenario.get("rest", ())]:
        text = next((as_text(answer[key]) for key in ("model_output", "response", "body") if key in answer), "")
        if "fail" in answer:
            yield f"{who} {_FAULTS[answer['fail']]}"
        elif answer.get("status", 200) != 200:
            yield f"{who} answers HTTP {answer['status']}"
        elif text.startswith("```") and text.count("```") == 2:
            bare = _shown(re.sub("```(json)?", "", text).strip())
            yield f"{who} answers {bare} in a {'json ' * ('`json' in text)}code fence"
        else:
            yield f"{who} answers {' and '.join(list(_details(as_data(text)))[:2]) or _shown(text)}"


def _many(count: int, noun: str) -> str:
    if count == 1:
        return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {re.sub('ly$', 'lie', noun)}s"


def _details(data: Any, article: str = "") -> Iterator[str]:
    """A few words for each of the innermost values in some data. `article` goes before the key of an id."""
    for place, value in places(data) if isinstance(data, dict | list) else ():
        if not next(places(value), None) and any(isinstance(key, str) for key in place):
            is_wrapped = place[-1] in ("value", "display_value") and any(isinstance(key, str) for key in place[:-1])
            key = key_at(place[:-1] if is_wrapped else place)
            if isinstance(place[-1], int) and value in ({}, *PLAIN_TEXTS):
                yield f"{'a text' if value else 'an empty object'} in {key}"
            elif value in ("", [], {}, None):
                yield f"{'null' if value is None else 'empty'} {key}"
            elif value in PLAIN_TEXTS or re.fullmatch(r"[\da-f]{32}", as_text(value)):
                yield f"{article} {key}" if article else key if re.search("[^su]s$", key) else _many(1, key)
            else:
                yield f"{key} {_shown(value)}"


def _shown(value: Any) -> str:
    if not isinstance(value, str):
        return clipped(dumps(value), _MAX_QUOTE)
    if len(value) > _MAX_QUOTE and (FILLER in value or len(value) > 3 * _MAX_QUOTE):
        return f"{len(value.split())} words in {len(value):,} characters"
    return "nothing" if not value else f"'{clipped(dumps(value)[1:-1], _MAX_QUOTE)}'".replace('\\"', '"')


def _last_key(path: str) -> str:
    return path.rpartition(".")[2]
