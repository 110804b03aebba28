"""The quick reader gives what the standard one does, or leaves the line to it."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from metricrig.parser.common import json_text
from metricrig.parser.readers.capture_lines import quick_node

SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text('a}"\\é😀')
)
KEYS = st.sampled_from(["id", "output", 'my "output', "é"])
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=4)
OBJECTS = st.dictionaries(KEYS, VALUES)


@pytest.mark.parametrize(
    "line",
    [
        '{"id": "00000000000000000000000000000001", "output": {"payload": {"a": [1, 2.50, -0, "é😀"]}}}\r\n',
        ' {"inputs":{"é":12345678901234567890123},"output":{"b":1,"a":2,"b":3}}',
        '{"output" : 1, "id": 2, "output":{}}',
    ],
)
def test_a_usual_line_is_read_quickly(line):
    assert repr(quick_node(line.encode())) == repr(json_text.parse(line))


@pytest.mark.parametrize(
    "line",
    [
        b'{"output": {"a": -9223372036854775809}}',
        b'{"output": {"a": 1e999}}',
        b'{"output": {"a": NaN}}',
        b'{"a": NaN, "output": {}}',
        b'{"output": {"a": "\\ud83d"}}',
        b'{"output": {"a": "caf\xe9"}}',
        b'{"id": "caf\xe9", "output": {}}',
        b'\xef\xbb\xbf{"output": {}}',
        b'{"output": {}, "inputs": {}}',
        b'{"output": {}} {"output": {}}',
        b'{"inputs": {"output": {}}}',
        b'{"output" :0, "my \\"output": {}}',
        b'{"id": 1 "output": {}}',
        b'{"output": {"a": {}}',
    ],
)
def test_any_other_line_is_left_to_the_standard_reader(line):
    assert quick_node(line) is None


@settings(max_examples=100, derandomize=True, deadline=None)
@given(OBJECTS, OBJECTS, st.booleans())
@example({}, {"a": 2**64}, True)
def test_the_readers_never_differ(head, output, ensure_ascii):
    line = json.dumps(head | {"output": output}, ensure_ascii=ensure_ascii)
    node = quick_node(line.encode())
    assert node is None or repr(node) == repr(json_text.parse(line))
