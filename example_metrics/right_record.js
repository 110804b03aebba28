// Right record: did the agent work on the record that it was asked about? Scores 1 or 0.
//
// Input expected_record (optional): a number, a sys_id or any other id; several are separated by commas.
// Without it, the record numbers in the user's request are expected, or else the first sys_id or the like in it.
(function runScript(currentInputs, context) {
    var NUMBER = /\b[A-Z]{2,8}\d{7,}\b/g; // INC0010023, RITM0010417
    var LONG_ID = /\b(?:\w+-)*(?=\d*[a-f])[\da-f]{12,}\b/; // a sys_id, a UUID, i-0a1b2c3d4e5f60718

    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    var request = (payload.executionInputs || {}).utterance;
    var expected = input('expected_record').match(/[^,\s]+/g) || numbersIn(request);
    if (!expected.length) expected = textOf(request).match(LONG_ID);
    if (!expected) return cannotJudge('The request names no record. Give one in the input expected_record.');

    // A record is known once the user or a tool has named it. One of the expected kind that isn't was guessed.
    var calls = toolCalls();
    var kinds = numbersIn(expected).map(prefix);
    var known = numbersIn([expected, request, saidBy('user')]);
    for (var i = 0; i < calls.length; i++) {
        var guessed = numbersIn(calls[i].inputs).filter(isGuess);
        if (guessed.length) {
            return scored(0, calls[i].name + ' was given ' + guessed.join(', ') + ', which neither the user nor a ' +
                'tool had named. Expected ' + expected.join(', ') + '.');
        }
        known = known.concat(numbersIn(calls[i].output));
    }

    var uses = expected.map(firstUse);
    var unused = expected.filter(function (id, place) { return !uses[place]; });
    if (unused.length) return scored(0, 'No tool was given or returned ' + unused.join(', ') + '.');
    return scored(1, uses.join(' '));

    // A search returns the record without being given it, so outputs count too.
    function firstUse(id) {
        var whole = new RegExp('[^a-z0-9]' + id.replace(/\W/g, '\\$&') + '[^a-z0-9]', 'i');
        var given = calls.filter(function (call) { return whole.test(textOf(call.inputs)); })[0];
        if (given) return given.name + ' was given ' + id + '.';
        var returned = calls.filter(function (call) { return whole.test(textOf(call.output)); })[0];
        return returned && returned.name + ' returned ' + id + '.';
    }

    function isGuess(number) {
        return kinds.indexOf(prefix(number)) != -1 && known.indexOf(number) == -1;
    }

    function prefix(number) {
        return number.replace(/\d+/, '');
    }

    function numbersIn(value) {
        return unique(textOf(value).toUpperCase().match(NUMBER) || []);
    }

    // Any value as text to search. An escaped line break would otherwise stick its letter to the next word.
    function textOf(value) {
        return JSON.stringify([value]).replace(/\\[nrt]/g, ' ');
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

    // The texts of the turns by 'user' or by 'agent', in order.
    function saidBy(role) {
        return (payload.executionMessages || [])
            .filter(function (turn) { return turn.role == role && turn.message; })
            .map(function (turn) { return String(turn.message); });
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
