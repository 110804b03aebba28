"""`sn_one_extend.OneExtendUtil`: answers from the settings or from recordings. Nothing here uses the network."""

import json
import re
from typing import Any

from metricrig.parser.common.errors import did_you_mean

from ...settings.fixtures import SkillAnswer
from ..host import Host
from ..signals import Stop, Thrown, quoted
from ..tables.paths import resolve
from ..tables.values import as_text
from .calls import ABSENT, MAX_CALL_BYTES, at_path, in_yaml, list_call, matches, read_json
from .recordings import Question

__all__ = ["execute"]

GENERIC_PROMPT = "0c90ca79533121106b38ddeeff7b12d7"
"""The built-in capability whose `response` is the model's text itself."""

_TOOL = "OneExtendUtil"
_PLACEHOLDER = re.compile(r"\{\{\s*+([^{}\s][^{}]*+)\}\}")
_MESSAGES = {
    "throw": "The connection timed out.",
    "request": "Plan invalid or not created.",
    "capability": "The capability failed.",
}


def execute(host: Host, text: str) -> dict[str, Any]:
    """The result of a request, given as JSON text."""
    request = _read_request(text)
    result = None
    try:
        result = _result(host, request)
    except Thrown as error:
        result = {"thrown": str(error)}
        raise
    finally:
        list_call(host, _TOOL, request, result)
    return result


def _read_request(text: str) -> dict[str, Any]:
    try:
        request: dict[str, Any] = read_json(text)
        if request["executionRequests"] and all(
            isinstance(item["capabilityId"], str) for item in request["executionRequests"]
        ):
            return request
    except (ValueError, TypeError, KeyError):
        pass
    raise Stop(
        "OneExtendUtil.execute needs an object such as {executionRequests: [{capabilityId: '<sys_id>', payload: {}}]}. "
        "What the platform does with anything else isn't documented."
    )


def _result(host: Host, request: dict[str, Any]) -> dict[str, Any]:
    if str(request.get("mode")).lower() == "async":
        return {"status": "success"}
    capabilities = {}
    for item in request["executionRequests"]:
        answer = _answer_for(host, item)
        message = answer.message or _MESSAGES.get(answer.fail or "")
        code = as_text(answer.error_code)
        if answer.fail == "throw":
            raise Thrown(message)
        if answer.fail == "request":
            return {"status": "error", "message": message, "errorCode": code}
        if answer.fail:
            entry = {"status": "error", "response": None, "error": message, "errorCode": code}
        else:
            response = _response(host, {**request, "executionRequests": [item]}, answer)
            entry = {"status": "success", "response": response, "error": "", "errorCode": ""}
        capabilities[item["capabilityId"]] = entry
    return {"status": "success", "capabilities": capabilities}


def _answer_for(host: Host, item: dict[str, Any]) -> SkillAnswer:
    capability, skills = item["capabilityId"], host.instance.skills
    for answer in skills.get(capability, ()):
        if matches(answer.when, item.get("payload")):
            return answer
    if skills.get(capability):
        raise Stop(
            f"No answer for the skill {quoted(capability)} has a 'when' that matches the payload "
            f"{quoted(as_text(item.get('payload')))}. Add one to its list in the metric's settings file:\n\n"
            f"skills:\n  {in_yaml(capability)}:\n    - model_output: 'What the model would say'",
            "unrecorded-call",
        )
    raise Stop(
        f"The script called the skill {quoted(capability)}, which has no answer."
        f"{did_you_mean(capability[:64], skills)} "
        "Add one to the metric's settings file (NAME.metric.yaml, beside NAME.js):\n\n"
        f"skills:\n  {in_yaml(capability)}:\n    model_output: 'What the model would say'\n\n"
        "Or give the skill's 'prompt' there instead, and run with --record.",
        "unrecorded-call",
    )


def _response(host: Host, request: dict[str, Any], answer: SkillAnswer) -> str:
    if answer.response is not None:
        return as_text(answer.response)
    output = as_text(answer.model_output) if answer.prompt is None else _recorded(host, request, answer.prompt)
    if request["executionRequests"][0]["capabilityId"] == GENERIC_PROMPT:
        return output
    return json.dumps({"model_output": output}, ensure_ascii=False, separators=(",", ":"))


def _recorded(host: Host, request: dict[str, Any], template: str) -> str:
    item = request["executionRequests"][0]
    prompt = _PLACEHOLDER.sub(lambda name: _input(host, item.get("payload"), name[1].strip()), template)
    if len(prompt) > MAX_CALL_BYTES:
        raise Stop("The skill's prompt, with its inputs filled in, is larger than the limit of 8 MB.", "memory")
    question = Question.of(request, prompt)
    if question.key in host.instance.recordings:
        return host.instance.recordings[question.key]
    host.unanswered = host.unanswered or question
    raise Stop(
        f"No answer is recorded for this request to the skill {quoted(item['capabilityId'])}: the request or the "
        "prompt is new, or has changed. Run with --record to ask a model, or fix the answer in the settings file:\n\n"
        f"skills:\n  {in_yaml(item['capabilityId'])}:\n    model_output: 'What the model would say'",
        "unrecorded-call",
    )


def _input(host: Host, payload: Any, path: str) -> str:
    """What a placeholder stands for: an input, a part of one, or a field of a record input."""
    value = at_path(payload, path)
    if value is not ABSENT:
        return as_text(value)
    name, _, field_path = path.partition(".")
    source = at_path(payload, name)
    if isinstance(source, dict) and (view := host.database.view(as_text(source.get("tableName")))):
        record = host.database.find(view, as_text(source.get("sysId")))
        if record and (field := resolve(host.database, view, field_path)):
            return field.display(record)
    known = payload if isinstance(payload, dict) else ()
    raise Stop(
        f"The skill's prompt has the placeholder {{{{{path}}}}}, but neither the script's payload nor a fixture "
        f"has a value for it.{did_you_mean(path, known)}",
        "unrecorded-call",
    )
