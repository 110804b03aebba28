import pytest
from support.linting import codes


@pytest.mark.parametrize(
    "text",
    [
        "var keys = typeof Reflect == 'object' ? Reflect.ownKeys(a) : Object.keys(a);",
        "function has() { if (typeof Reflect === 'undefined') return false; return true; } if (has()) Reflect.get(a);",
        "var up = Object.getPrototypeOf ? Object.getPrototypeOf(a) : a.__proto__;",
        "var link = Object.setPrototypeOf || function (a, b) { a.__proto__ = b; };",
        "if (typeof module !== 'undefined') { var lib = require('lib'); }",
        "if (typeof window !== 'undefined') document.title = a;",
        "process(a);",
        "var all = typeof Symbol == 'function' ? Array.from(a) : copyOf(a);",
        "var all; try { all = Object.values(a); } catch (e) { all = valuesOf(a); }",
    ],
)
def test_a_guarded_fallback_is_quiet(text):
    assert codes(text, "es5") == []


@pytest.mark.parametrize(
    "text",
    [
        "if (typeof Reflect == 'object') f(); Reflect.get(a);",
        "if (typeof currentInputs != 'undefined') Reflect.get(a);",
        "var all; try { all = Reflect.ownKeys(a); } catch (e) { all = []; }",
        "try { f(Reflect.ownKeys(a)); } catch (e) { gs.error(e); }",
        "if (Object.setPrototypeOf) f(); a.__proto__ = b;",
    ],
)
def test_a_guard_covers_only_what_it_steers(text):
    assert codes(text) == ["mode-disallowed"]
