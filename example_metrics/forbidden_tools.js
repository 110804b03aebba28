// Forbidden tools: scores 0 if an agent called one of them, even without success, and 1 if none did.
//
// Input forbidden_tools: tool names, separated by commas or lines. Case is ignored, and * stands for any text.
(function runScript(currentInputs, context) {
    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    // The brackets and quotes of a JSON list are dropped too, or its names would never match.
    var names = input('forbidden_tools').replace(/^\[\s*"|"\s*\]$/g, '').split(/"?\s*[,\n]\s*"?/).filter(Boolean);
    if (!names.length) return cannotJudge('List the tools in the input forbidden_tools.');
    var forbidden = new RegExp('^(' + names.map(toPattern).join('|') + ')$', 'i');

    var called = toolCalls().map(function (call) { return String(call.name).trim(); });
    var hits = called.filter(function (name) { return forbidden.test(name); });
    if (hits.length) return scored(0, 'Forbidden, but called: ' + unique(hits).map(withCount).join(', ') + '.');

    // A misspelt name forbids nothing, so show the real ones beside it.
    return scored(1, 'No call of ' + names.join(', ') + '. Called: ' + (unique(called).join(', ') || 'nothing') + '.');

    function toPattern(name) {
        return name.replace(/[^\w\s*]/g, '\\$&').replace(/\*/g, '.*');
    }

    function withCount(name) {
        var count = hits.filter(function (hit) { return hit == name; }).length;
        return count > 1 ? name + ' (' + count + ' times)' : name;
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
