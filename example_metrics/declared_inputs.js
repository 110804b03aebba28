// Declared inputs: scores the share of tool calls whose inputs match their tool's definition. It has no inputs.
//
// A call is wrong if it passes an input that the tool doesn't declare, or leaves a required one out or empty.
// Calls of tools with no definition, such as the built-in ones, are left out. Values aren't checked.
(function runScript(currentInputs, context) {
    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    var checked = 0;
    var faults = [];
    (payload.executionOutputs.agents || []).forEach(function (agent) {
        // Two agents can each have their own tool of one name.
        var tools = named((payload.executionInputs || {}).agents, agent.name).tools;
        (agent.tools || []).forEach(function (call) {
            var declared = named(tools, call.name).inputs;
            if (!declared) return;
            checked++;
            var fault = faultIn(call.inputs || {}, declared);
            if (fault) faults.push(call.name + ' ' + fault + '.');
        });
    });
    if (!checked) return cannotJudge('No call was made to a tool whose definition is in the payload.');

    var right = checked - faults.length;
    var count = right + ' of ' + checked + ' calls match their declared inputs.';
    return scored(right / checked, [count].concat(unique(faults)).join(' '));

    function faultIn(given, declared) {
        // The platform adds crudInputs to a record operation's call. Each {{name}} in it stands for an input.
        var slots = (JSON.stringify([given.crudInputs]).match(/\{\{\w+\}\}/g) || []).map(function (slot) {
            return slot.slice(2, -2);
        });
        var names = unique(Object.keys(declared).concat(slots));

        var unknown = Object.keys(given).filter(function (name) {
            return name != 'crudInputs' && names.indexOf(name) == -1;
        });
        var missing = names.filter(function (name) {
            var spec = declared[name] || {};
            var required = String(spec.mandatory) == 'true' || slots.indexOf(name) != -1;
            return required && isEmpty(given[name]) && isEmpty(spec.value); // `value` is preset by the tool's author
        });

        var parts = [];
        if (missing.length) parts.push('lacks ' + missing.sort().join(', '));
        if (unknown.length) parts.push('was given the undeclared ' + unknown.sort().join(', '));
        return parts.join(' and ');
    }

    function isEmpty(value) {
        return value == null || value === '';
    }

    function named(items, name) {
        return (items || []).filter(function (item) { return item.name == name; })[0] || {};
    }

    function unique(items) {
        return items.filter(function (item, i) { return items.indexOf(item) == i; });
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
