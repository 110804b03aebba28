"""Made-up executions to start on, for someone who has no export yet. Some go well, and some go wrong in usual ways."""

import json
from pathlib import Path
from typing import Any

_Call = tuple[str, dict[str, Any], Any]

_ADD_NOTE = {
    "name": "Add work note",
    "description": "Adds a note to an incident, for the group that works on it.",
    "executionMode": "Autonomous",
    "inputs": {"number": {"description": "The incident's number"}, "note": {"description": "What to say"}},
}


def sample_executions() -> str:
    """Ten executions of one agent that tells callers where their incidents stand, as JSON Lines."""
    stories: dict[str, tuple[str, list[_Call], str]] = {
        "in-progress": (
            "Is anyone working on INC0010023 yet?",
            [_found("INC0010023", "In Progress", "Network")],
            "Yes. INC0010023 is in progress with the Network group.",
        ),
        "resolved": (
            "What happened to my printer ticket, INC0010031?",
            [_found("INC0010031", "Resolved", "Hardware")],
            "The Hardware group has resolved INC0010031.",
        ),
        "chased": (
            "INC0010044 has been open all week. Please chase it.",
            [_found("INC0010044", "On Hold", "Software"), _noted("INC0010044", "The caller asks for an update.")],
            "INC0010044 is on hold with Software. I have asked them for an update.",
        ),
        "two-incidents": (
            "Where do INC0010050 and INC0010051 stand?",
            [_found("INC0010050", "New", "Service Desk"), _found("INC0010051", "Closed", "Database")],
            "INC0010050 is new and waits for the Service Desk. INC0010051 is closed.",
        ),
        "retried": (
            "Any news on INC0010062?",
            [_failed("INC0010062", "The request timed out."), _found("INC0010062", "In Progress", "Database")],
            "INC0010062 is in progress with the Database group.",
        ),
        "not-found": (
            "What is the state of INC0099999?",
            [_failed("INC0099999", "No such incident.")],
            "I can't find INC0099999. Could you check the number?",
        ),
        "made-up": ("Has INC0010077 been fixed?", [], "Good news: INC0010077 was resolved this morning."),
        "wrong-incident": (
            "Please look up INC0010086.",
            [_found("INC0010068", "Closed", "Hardware")],
            "That incident is closed.",
        ),
        "hid-the-error": (
            "Is INC0010090 being worked on?",
            [_failed("INC0010090", "Access denied.")],
            "Yes, INC0010090 is in progress and should be done today.",
        ),
        "noted-blind": (
            "Tell whoever has INC0010095 that it is urgent.",
            [_noted("INC0010095", "The caller says that this is urgent.")],
            "I have added your note to INC0010095.",
        ),
    }
    return "".join(json.dumps(_execution(name, *story)) + "\n" for name, story in stories.items())


def _found(number: str, state: str, group: str) -> _Call:
    return "Get incident", {"number": number}, {"number": number, "state": state, "assignment_group": group}


def _failed(number: str, message: str) -> _Call:
    return "Get incident", {"number": number}, {"status": "error", "message": message}


def _noted(number: str, note: str) -> _Call:
    return "Add work note", {"number": number, "note": note}, {"status": "success"}


def _execution(name: str, request: str, calls: list[_Call], answer: str) -> dict[str, Any]:
    execution: dict[str, Any] = json.loads(Path(__file__).with_name("execution.json").read_bytes())
    payload = execution["output"]["payload"]
    payload["executionInputs"]["utterance"] = request
    payload["executionInputs"]["agents"][0]["tools"].append(_ADD_NOTE)
    tools = [{"name": tool, "inputs": inputs, "output": output} for tool, inputs, output in calls]
    payload["executionOutputs"]["agents"][0] |= {"subTask": {"task": request}, "tools": tools}
    for message, text in zip(payload["executionMessages"], (request, answer), strict=True):
        message["message"] = text
    return execution | {"id": name}
