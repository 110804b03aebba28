"""GlideJsonPath."""

import json

import pytest
from support.glide import failure, value

DOCUMENT = {"shop": {"books": [{"title": "a", "price": 8, "isbn": "1"}, {"title": "b", "price": 12}], "price": 20}}


def read(path, document=DOCUMENT):
    return f"new GlideJsonPath(JSON.stringify({json.dumps(document)})).read({json.dumps(path)})"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("$['shop']['books'][*]['title']", ["a", "b"]),
        ("shop.books[*].price", [8, 12]),
        ("$..books[?(@.price<10)].title", ["a"]),
        ("$..books[?(@.isbn)].title", ["a"]),
        ("$.shop.books[-1:].title", ["b"]),
        ("$..nothing", []),
    ],
)
def test_a_path_gives_its_matches(path, expected):
    assert value(read(path)) == expected


@pytest.mark.parametrize(
    ("code", "expected"), [(read("$.shop.books[0].title"), "a"), (read("$.nothing"), None), (read("$", "[1]"), "[1]")]
)
def test_the_shape_of_a_single_value_is_unverified(code, expected):
    assert value(code, warns="unverified") == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"String({read('$.shop.price')})", "20"),
        (f"[].concat({read('$.shop.price')})[0]", 20),
        (f"var x; try {{ x = [].concat({read('$.nothing')})[0]; }} catch (e) {{}};; x || 'none'", "none"),
    ],
)
def test_a_script_that_copes_with_each_answer_is_quiet(code, expected):
    assert value(code) == expected


def test_a_script_that_would_not_cope_with_an_exception_is_warned():
    assert value(f"[].concat({read('$.nothing')})[0] || 'none'", warns="unverified") == "none"


@pytest.mark.parametrize(
    ("code", "words"),
    [(read("$.shop.books.length()"), "isn't standard JSONPath"), ("new GlideJsonPath({}).read('$')", "JSON.stringify")],
)
def test_what_is_not_documented_fails(code, words):
    assert words in failure(code).message
