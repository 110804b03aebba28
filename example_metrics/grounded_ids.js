// Grounded ids: scores the share of the identifiers in the agent's messages that it didn't make up. It has no inputs.
//
// An identifier is grounded if it is in a tool's output, or the agent was told it: by the user, in its instructions
// or by the trigger. A tool's inputs don't count, since the agent wrote them.
(function runScript(currentInputs, context) {
    // Six or more capitals and digits, with a digit (INC0010023, ZX81QA, 736844); or long hexadecimal, as in a sys_id.
    var IDENTIFIER = /^(?=.*\d)([A-Z\d]{6,}|[a-f\d]{12,})$/;
    // These look the same, but are amounts and times: $150000, 0.333333, 1024MB, 1030AM, 2026-03-12T103000.
    var QUANTITY = /[$\u00a3\u20ac]\d+|\d+\.\d+|\b\d+([KMGT]B|[AP]M|USD|EUR|GBP)\b|\b\d\dT\d+/g;

    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    var longWords = saidBy('agent').join(' ').replace(QUANTITY, ' ').match(/[A-Za-z\d]{6,}/g) || [];
    var mentioned = unique(longWords.filter(function (word) { return IDENTIFIER.test(word); }));
    if (!mentioned.length) return cannotJudge('The agent\'s messages hold no identifier to check.');

    // The set-up is long, and an export often lacks part of it, so it is searched only for what is still unexplained.
    var outputs = toolCalls().map(function (call) { return call.output; });
    var invented = notIn([outputs, saidBy('user')], mentioned);
    if (invented.length) invented = notIn([payload.executionInputs, payload.executionPlanDetails], invented);

    var grounded = mentioned.length - invented.length;
    var reason = grounded + ' of ' + mentioned.length + ' identifiers have a source';
    if (!invented.length) return scored(1, reason + ': ' + mentioned.join(', ') + '.');
    return scored(grounded / mentioned.length, reason + '. Not from a tool or the user: ' + invented.join(', ') + '.');

    // The escapes of JSON text would stick to the next word. A user may write 736844 as 736,844.
    function notIn(sources, ids) {
        var text = JSON.stringify(sources).replace(/\\([nrt]|u[\da-f]{4})/g, ' ').toUpperCase();
        var missing = ids.filter(function (id) { return !hasWord(text, id.toUpperCase()); });
        if (missing.length) text = text.replace(/(\d),(?=\d{3}\b)/g, '$1');
        return missing.filter(function (id) { return !hasWord(text, id.toUpperCase()); });
    }

    // On a long text, indexOf is much quicker than a regular expression.
    function hasWord(text, word) {
        for (var at = text.indexOf(word); at != -1; at = text.indexOf(word, at + 1)) {
            if (!/[A-Z\d]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
        }
        return false;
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
