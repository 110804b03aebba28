"""Makes one offline HTML file of a template, an ES module with its imports, some style sheets and packed data."""

import base64
import hashlib
import posixpath
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from markupsafe import Markup, escape

from metricrig.parser.common.files import MEGABYTE
from metricrig.parser.common.phrases import clipped

from ...batch.wording import value_text
from ...results.numbers import chance_text
from ..terminal.contrast import where_option
from ..terminal.output import count, safe

if TYPE_CHECKING:
    from jinja2 import Environment

_WEB = Path(__file__).parents[2] / "web"
_STYLES = (
    *(f"common/{name}" for name in ("theme", "execution", "result")),
    *(f"report/styles/{name}" for name in ("page", "cards", "tables", "pair", "print")),
)
_IMPORT = re.compile(r'^import \{[\w\s,]+\} from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_CODE = re.compile(r"`([^`]+)`|(?<= )(--[a-z-]+)")
_PIECE_SIZE = MEGABYTE // 2
_THREADS = 3
_LEVEL = 2
"""Of zlib. It is as quick as level 1, and gives 7% less."""


def render_page(name: str, variables: dict[str, Any]) -> Iterator[bytes]:
    """The page of `templates/NAME.html` and `NAME.js`, in `web/report/`. Its policy allows only that script."""
    script = "\n".join(_linked(f"report/{name}.js", set()))
    style = "\n".join(_source(f"{sheet}.css") for sheet in _STYLES)
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "base-uri 'none'; form-action 'none'"
    )
    page = {"script": Markup(script), "style": Markup(style), "policy": policy}
    return (part.encode() for part in _environment().get_template(f"{name}.html").generate(variables | page))


def compile_templates(*names: str) -> None:
    """Does ahead of time the slow part of `render_page`."""
    for name in names:
        _environment().get_template(f"{name}.html")


def packed(items: Iterable[bytes]) -> list[Markup]:
    """JSON texts as the pieces that `unpacked` in page.js reads: lists of them, deflated, in base 64."""
    return [Markup(piece.decode()) for piece, _ in packed_pieces(items)]


def packed_pieces(items: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """Each piece of `packed` as soon as it is made, with its number of items. Only a few are in memory at once."""
    waiting: deque[Future[tuple[bytes, int]]] = deque()
    with ThreadPoolExecutor(_THREADS) as threads:  # zlib lets the other threads go on.
        for piece in _pieces(items):
            waiting.append(threads.submit(_packed_piece, piece))
            if len(waiting) > _THREADS:
                yield waiting.popleft().result()
    yield from (piece.result() for piece in waiting)


def _pieces(items: Iterable[bytes]) -> Iterator[list[bytes]]:
    piece, size = [], 0
    for item in items:
        piece.append(item)
        size += len(item)
        if size >= _PIECE_SIZE:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def _packed_piece(items: Sequence[bytes]) -> tuple[bytes, int]:
    return base64.b64encode(zlib.compress(b"[%b]" % b",".join(items), _LEVEL)), len(items)


def _linked(module: str, seen: set[str]) -> Iterator[str]:
    """The text of a module after those that it imports, for one scope: so no two may use the same top-level name."""
    if module in seen:
        return
    seen.add(module)
    text = _source(module)
    for imported in _IMPORT.findall(text):
        yield from _linked(posixpath.normpath(posixpath.join(posixpath.dirname(module), imported)), seen)
    yield _EXPORT.sub("", _IMPORT.sub("", text))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(lambda name: _source(f"report/templates/{name}")),
        autoescape=True,
        undefined=StrictUndefined,
        optimized=False,  # A template is drawn once, so the optimizer would cost more than it saves.
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else safe(value),
    )
    environment.globals |= {"address": _address, "zip": zip}
    environment.filters |= {
        "counted": count,
        "moment": _moment,
        "chance": chance_text,
        "clipped": clipped,
        "exact": value_text,
        "thousands": "{:,}".format,
        "where_option": where_option,
        "with_code": _with_code,
    }
    return environment


def _address(**choices: object) -> str:
    """The link that makes these choices in the page, as address.js reads them."""
    return "#" + urlencode(choices, errors="replace")


def _with_code(sentence: str) -> Markup:
    """A sentence that was written for the terminal, with its options and what it has in backticks set as code."""
    return Markup(_CODE.sub(r"<code>\1\2</code>", str(escape(safe(sentence)))))


def _moment(time: datetime) -> str:
    """A time as text. It is in UTC, since the page's readers may be anywhere."""
    time = time.astimezone(UTC)
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def _source(name: str) -> str:
    return (_WEB / name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
