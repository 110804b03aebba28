// Expected calls: scores the share of the expected tool calls that the agent made.
//
// Input expected_calls: tool names, separated by commas or lines; or JSON, which can also pin some of a call's inputs:
//     ["Get incident", {"name": "Add comment", "inputs": {"number": "INC0010045"}}]
// Input match (optional):
//     in_order   They were made in this order. Other calls may come between. The default.
//     any_order  They were made, in any order.
//     exact      They were made in this order, and each other call lowers the score too.
(function runScript(currentInputs, context) {
    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    var mode = input('match').toLowerCase().replace(' ', '_') || 'in_order';
    if (!/^(in_order|any_order|exact)$/.test(mode)) {
        return cannotJudge('The input match must be in_order, any_order or exact, not ' + mode + '.');
    }
    var text = input('expected_calls');
    if (!text) return cannotJudge('List the calls in the input expected_calls.');
    var expected;
    try {
        expected = (/^[\[{]/.test(text) ? [].concat(JSON.parse(text)) : text.match(/[^,\s][^,\n]*/g)).map(readCall);
    } catch (e) {
        return cannotJudge('The input expected_calls must be tool names, or a JSON list of names and {name, inputs}.');
    }
    if (!expected.length && mode != 'exact') return cannotJudge('No call is expected, so there is nothing to check.');

    // pairs[i] is the expected call that calls[i] stands for, if any. No call stands for two.
    var calls = toolCalls();
    var pairs = mode == 'any_order' ? pairInAnyOrder() : pairInOrder();
    var missed = expected.filter(function (want) { return pairs.indexOf(want) == -1; });
    var spare = calls.filter(function (call, i) { return !pairs[i]; });

    var made = expected.length - missed.length;
    var total = expected.length + (mode == 'exact' ? spare.length : 0);
    var reason = [made + ' of ' + expected.length + ' expected calls were made (' + mode + ').'];
    reason = reason.concat(unique(missed.map(whyMissed)));
    if (total > expected.length) reason.push('Not expected: ' + spare.map(nameOf).join(', ') + '.');
    return scored(total ? made / total : 1, reason.join(' '));

    // `kwargs` is what tau-bench calls the inputs. Any other key is a slip that would loosen the check.
    function readCall(item) {
        if (typeof item == 'string') item = {name: item};
        var inputs = item.inputs || item.kwargs || {};
        if (!/^((name|inputs|kwargs),?)+$/.test(Object.keys(item).join()) || typeof inputs != 'object') {
            throw new Error('not a call');
        }
        return {name: item.name.trim(), inputs: inputs};
    }

    // The longest common subsequence. best[i] holds the most pairs that the first i calls allow so far.
    function pairInOrder() {
        var best = [];
        expected.forEach(function (want) {
            var next = [];
            calls.forEach(function (call, i) {
                var options = [best[i + 1] || [], next[i] || []];
                if (fits(want, call)) options.push((best[i] || []).concat({place: i, want: want}));
                next[i + 1] = options.reduce(function (a, b) { return b.length > a.length ? b : a; });
            });
            best = next;
        });
        var found = [];
        (best[calls.length] || []).forEach(function (pair) { found[pair.place] = pair.want; });
        return found;
    }

    // An expected call takes one that fits. If that is taken, its holder moves to another where it can.
    function pairInAnyOrder() {
        var found = [];
        expected.forEach(function (want) { seat(want, []); });
        return found;

        function seat(want, tried) {
            return calls.some(function (call, i) {
                if (tried[i] || !fits(want, call)) return false;
                tried[i] = true;
                if (found[i] && !seat(found[i], tried)) return false;
                found[i] = want;
                return true;
            });
        }
    }

    function whyMissed(want) {
        var near = spare.filter(function (call) { return sameName(want, call); }).map(function (call) {
            return differences(want, call);
        });
        if (!near.length) return 'Missing: ' + want.name + '.';
        var nearest = near.reduce(function (a, b) { return b.length < a.length ? b : a; });
        if (!nearest.length) return 'Out of order: ' + want.name + '.';
        return want.name + ' was called with another ' + nearest.join(', ') + '.';
    }

    function fits(want, call) {
        return sameName(want, call) && !differences(want, call).length;
    }

    function sameName(want, call) {
        return want.name.toLowerCase() == nameOf(call).toLowerCase();
    }

    function nameOf(call) {
        return String(call.name).trim();
    }

    // The names of the pinned inputs that the call didn't match.
    function differences(want, call) {
        return Object.keys(want.inputs).filter(function (name) {
            return !holds((call.inputs || {})[name], want.inputs[name]);
        });
    }

    // The platform passes most values as text, so 3 matches '3', and an object its JSON. Extra keys are fine.
    function holds(actual, wanted) {
        if (!wanted || typeof wanted != 'object') return String(actual) == String(wanted);
        try {
            if (typeof actual == 'string') actual = JSON.parse(actual);
        } catch (e) {
            return false;
        }
        if (!actual || (Array.isArray(wanted) && actual.length !== wanted.length)) return false;
        return Object.keys(wanted).every(function (key) { return holds(actual[key], wanted[key]); });
    }

    function unique(items) {
        return items.filter(function (item, i) { return items.indexOf(item) == i; });
    }

    // Every agent's calls, in order. FALLBACK is how an agent talks to the user, so it isn't counted as a tool.
    function toolCalls() {
        var all = [];
        (payload.executionOutputs.agents || []).forEach(function (agent) {
            (agent.tools || []).forEach(function (call) {
                if (call.name != 'FALLBACK') all.push(call);
            });
        });
        return all;
    }

    // An input's text, or '' where it was left empty.
    function input(name) {
        var value = currentInputs[name];
        return value == null ? '' : String(value).trim();
    }

    // The parser's output is an object or JSON text, sometimes still wrapped in `output`. A failed parse has no parts.
    function readPayload() {
        try {
            var out = context['AgenticExecutionParserTool.output'];
            if (typeof out == 'string') out = JSON.parse(out);
            var found = (out.output || out).payload;
            return found.executionOutputs ? found : null;
        } catch (e) {
            return null;
        }
    }

    function scored(score, reason) {
        return respond([{value: reason, score: score, status: 'completed'}]);
    }

    // The status 'error' leaves the record out of an evaluation's result, where a score of 0 would count against it.
    function cannotJudge(reason) {
        return respond([{value: reason, score: 0, status: 'error'}]);
    }

    function respond(indicators) {
        return {response: JSON.stringify({indicatorResponse: indicators})};
    }
})(currentInputs, context);
