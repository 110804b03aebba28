"""`--record`: asks a model the questions that have no answer yet. It runs in the parent, never in a worker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from urllib.parse import urlsplit

from metricrig.parser.common.errors import MetricrigError, MissingExtra

from ..instance import Instance
from .recordings import Question, add_entry, answers_in, read_entries

URL_VARIABLE = "METRICRIG_JUDGE_URL"
MODEL_VARIABLE = "METRICRIG_JUDGE_MODEL"
KEY_VARIABLE = "METRICRIG_JUDGE_KEY"

_TIMEOUT_SECONDS = 120
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


class Recorder:
    """A model at an OpenAI-compatible endpoint, standing in for the platform's judge.

    The key is sent to the endpoint, so the endpoint has no default, and no settings file can name it.
    """

    def __init__(self, endpoint: str | None, model: str | None) -> None:
        self._endpoint = (endpoint or os.environ.get(URL_VARIABLE, "")).strip()
        self._model = (model or os.environ.get(MODEL_VARIABLE, "")).strip()

    def record(self, instance: Instance, unanswered: Question) -> Instance:
        """Stores the model's answer in the instance's recordings, and returns an instance that has them all."""
        path = instance.recordings_file
        if path is None:
            raise MetricrigError("--record needs a metric that is in a file, as the answers are kept beside it.")
        entries = read_entries(path)
        if unanswered.key not in entries:
            if not self._endpoint or not self._model:
                raise MetricrigError(
                    "--record needs a model to ask. Name an OpenAI-compatible endpoint with --judge-url and a model "
                    f"with --judge-model, or set {URL_VARIABLE} and {MODEL_VARIABLE}. A key goes in {KEY_VARIABLE}."
                )
            answer = _ask(self._endpoint, self._model, unanswered.key, unanswered.prompt)
            entries = add_entry(path, unanswered, self._model, answer)
        return replace(instance, recordings={**instance.recordings, **answers_in(entries)})


@cache
def _ask(endpoint: str, model: str, question: str, prompt: str) -> str:
    """The model's answer. It is cached, so that metrics that ask the same `question` pay for it once."""
    try:
        import openai
    except ImportError:
        raise MissingExtra("--record", "record") from None

    key = os.environ.get(KEY_VARIABLE, "").strip()
    _check(endpoint, key)
    try:
        with _without_variables("OPENAI_"):
            client = openai.OpenAI(base_url=endpoint, api_key=key or "none", timeout=_TIMEOUT_SECONDS)
        with client:
            text = prompt.encode("utf-8", "replace").decode()
            reply = client.chat.completions.create(model=model, messages=[{"role": "user", "content": text}])
        choice = reply.choices[0]
        answer, is_cut = choice.message.content, choice.finish_reason in ("length", "content_filter")
    except openai.APIStatusError as error:
        detail = (error.message.replace(key, "[key]") if key else error.message)[:300]
        hints = {401: f"Check the key in {KEY_VARIABLE}.", 404: "Check the model's name, and that the URL ends in /v1."}
        hint = hints.get(error.status_code, "Answers recorded so far are kept.")
        raise MetricrigError(f"The judge at {endpoint} refused the request ({detail}). {hint}") from None
    except openai.APIConnectionError as error:
        raise MetricrigError(f"The judge at {endpoint} can't be reached: {error.message} Check --judge-url.") from None
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
        raise MetricrigError(f"{endpoint} didn't answer as an OpenAI-compatible endpoint. Check --judge-url.") from None
    if not isinstance(answer, str) or not answer or is_cut:
        raise MetricrigError(f"The model '{model}' gave no complete answer, so none was recorded. Try again.")
    return answer


@contextmanager
def _without_variables(prefix: str) -> Iterator[None]:
    """The client takes keys, accounts and headers from the environment, where they are meant for another server."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(prefix)}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _check(endpoint: str, key: str) -> None:
    try:
        address = urlsplit(endpoint)
        is_usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or "@" in address.netloc or not endpoint.isprintable():
        raise MetricrigError("--judge-url needs an address such as https://models.example.com/v1, with no password.")
    if key and address.scheme == "http" and address.hostname not in _THIS_COMPUTER:
        raise MetricrigError(f"{endpoint} isn't encrypted, so the key in {KEY_VARIABLE} won't be sent. Use https.")
    if not (key.isascii() and key.isprintable()):
        raise MetricrigError(f"{KEY_VARIABLE} holds a character that no key has. Copy the key again.")
