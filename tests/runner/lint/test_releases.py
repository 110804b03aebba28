import pytest
from support.linting import codes, lint

RELEASES = ("xanadu", "yokohama", "zurich", "australia")
ERROR, WARNING, FINE = ["mode-disallowed"], ["mode-unsupported"], []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            [
                "async function f() {}",
                "function* f() {}",
                "Promise.resolve(1);",
                "new Proxy(a, b);",
                "new WeakMap();",
                "new Uint8Array(1);",
                "globalThis.a;",
                "Number.parseFloat(a);",
                "a[Symbol.iterator];",
                "try { f(); } catch {}",
                "new AggregateError([]);",
                "a.__defineGetter__('b', f);",
                "a = {__proto__: null};",
                "'a'.bold();",
                "{ function f() {} } f();",
            ],
            [ERROR, ERROR, FINE, FINE],
        ),
        (
            ["[1].at(-1);", "1n;", "BigInt(1);", "/(?<=a)b/;", r"/\p{L}/u;", "Object.setPrototypeOf(a, b);"],
            [WARNING, WARNING, FINE, FINE],
        ),
        (
            ["new BigInt64Array(1);", "Error.isError(a);", "new Set().union(a);", "Promise.withResolvers();"],
            [WARNING, WARNING, WARNING, FINE],
        ),
        (["let a = b?.c ?? 'text'.at(0); new Map(); other.union(a); page.link(a);"], [FINE] * 4),
        (["Reflect.get(a);"], [ERROR] * 4),
        (["Object.keys('text');"], [["engine-differs"]] * 2 + [FINE] * 2),
    ],
)
def test_each_release_has_its_own_features(texts, expected):
    for text in texts:
        assert [codes(text, release=release) for release in RELEASES] == expected, text
        assert codes(text) == expected[-1], text
        assert len({tuple(codes(text, "es5", release=release)) for release in RELEASES}) == 1, text


def test_the_message_names_the_release_that_has_it():
    (warning,) = lint("function* f() {}", release="xanadu")
    assert warning.message == "A generator is disallowed in ES2021 mode before Zurich. Return an array."


@pytest.mark.parametrize("mode", ["es5", "es2021"])
def test_only_australia_reads_microseconds(mode):
    text = "new Date('2024-03-01T10:00:00.123456Z');"
    assert codes(text, mode, release="australia") == []
    assert codes(text, mode, release="zurich") == codes(text, mode) == ["engine-differs"]
