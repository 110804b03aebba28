"""The ways in which the parser's output can reach a script."""

from typing import Literal

EnvelopeForm = Literal["object", "string", "wrapped-object", "wrapped-string"]
"""`{status, payload}` as an object or as JSON text; a wrapped one lies under the key `output`."""
ParserFault = Literal["error", "missing"]
"""The parser gave its error envelope, or no output at all."""
