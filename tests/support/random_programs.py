"""Random programs that use whatever the rewrites touch, and note each step that they take."""

PRELUDE = """var trace = [], a = 0, b = 'b', c = null, fuel = 30;
function show(v) { return typeof v == 'function' ? 'function' : v instanceof Error ? v.name : String(v); }
function t(v) { trace.push(show(v)); return v; }
var o = {n: 0, s: '', held: 1,
    get g() { return t(this.held); }, set g(v) { this.held = t(v); }, m() { return t(this === o); }};
var frozen = Object.freeze({n: 0, one: 1});
class Box { #v = 0; fill(v) { this.#v ||= v; this.#v &&= t(this.#v); return this.#v; } }
"""
ATOMS = ["0", "1", "''", "'true'", "'x'", "null", "undefined", "false", "a", "b", "c", "o.g", "o.m()", "[]", "a++"]
TARGETS = ["a", "b", "c", "(a)", "o.n", "o.g", "o[t('s')]", "t(o).g", "frozen.n", "frozen.one", "c.k", "b.length"]
EXPRESSIONS = [
    *(f"(<e> {operator} <e>)" for operator in ("&&", "||", "??", "==", "!=", "===", "+", ",")),
    *(f"(<target> {operator} <e>)" for operator in ("||=", "&&=", "??=", "=", "||=", "&&=")),
    *("t(<e>)", "t(<e>)", "!<e>", "(<e> ? <e> : <e>)", "Boolean(<e>)", "(<e>)?.length", "(typeof <e>)"),
    "(<e> && <e> && <e> || <e>)",
    "(c ||= function () {}).name",
    "(Boolean => Boolean(<e>))(t)",
    "new Box().fill(<e>)",
    "((x = <e>) => x)()",
    "[<e>, <e>].indexOf(<e>)",
    "[<e>, <e>].filter(v => v && <e>).length",
    "(function () { <s> })()",
    "(function () { 'use strict'; <s> })()",
    "(function (SyntaxError, TypeError, undefined, Error) { <s> })()",
    "(async function () { <s> }, 0)",
    "((async () => { <s> })(), (async () => <e>)(), new Promise(function () { <s> }), 1)",
    "eval('try { throw t(null); } catch (e) { a || b; } finally { t(2); }')",
    "Function('x', 'try { return x.y; } catch ({name}) { return name; }')(<e>)",
]
SIMPLE_STATEMENTS = ["t(<e>);", "t(<e>);", "var v = <e>;", "c = b && a++\n(t)(<e>);", "return <e>;", "throw <e>;"]
STATEMENTS = [
    *SIMPLE_STATEMENTS,
    *("<s> <s>", "<s> <s>", "if (<e>) { <s> }", "if (<e>) t(1); else { <s> }"),
    "while (fuel-- > 0 && <e>) { <s> break; }",
    "for (var k of [1, 2]) { if (<e>) continue; <s> }",
    "do { <s> } while (fuel-- > 0 && <e>);",
    "switch (<e>) { case <e>: <s> case 1: t('one'); break; default: <s> }",
    *("try { <s> } catch (e) { t(e); <s> }", "try{<s>}catch{<s>}", "try { <s> } catch ({name = <e>}) { t(name); }"),
    *("try { <s> } finally { <s> }", "try{<s>}catch(e){<s>}finally{<s>}", "try{throw [1]}catch([x]){<s>}finally{t(3)}"),
    "try { JSON.parse('{'); } catch (e) { t(e.name); }",
]
TOP_LEVEL = [
    *("R(<n>);", "R(<n>);", "a++;", "var done = true;", "<top> <top>", "{ <top> }", "label<n>: { <top> }"),
    *("if (<flag>) { <top> }", "if (<flag>) R(<n>); else { <top> }", "for (var i = 0; i < 2; i++) R(<n> + i);"),
    *("switch (<flag>) { case 1: <top> break; default: <top> }", "do { <top> } while (0);"),
    *("try { <top> throw 1; } catch (e) { <top> }", "try { <top> } finally { a++; }"),
]


def generate(template, chance, depth):
    """The template with each `<kind>` filled at random, and those fillings' own too, down to a depth."""
    choices = {
        "<e>": EXPRESSIONS if depth > 0 else ATOMS,
        "<s>": STATEMENTS if depth > 0 else SIMPLE_STATEMENTS,
        "<top>": TOP_LEVEL if depth > 0 else TOP_LEVEL[:4],
        "<target>": TARGETS,
        "<flag>": ["0", "1"],
        "<n>": [str(chance.randrange(10**6))],
    }
    for mark, fillings in choices.items():
        while mark in template:
            filling = generate(chance.choice(fillings), chance, depth - chance.choice([1, 1, 2]))
            template = template.replace(mark, filling, 1)
    return template
