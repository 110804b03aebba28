// The metric in which the editor tries an expression. Its justification describes the value.
(function runScript(currentInputs, context) {
    var out = context['AgenticExecutionParserTool.output'];
    if (typeof out == 'string') out = JSON.parse(out);
    var payload = out.payload;

    return respond((
        EXPRESSION
    ));

    /** @param {unknown} value */
    function respond(value) {
        var json = typeof value == 'number' || typeof value == 'function' ? undefined : JSON.stringify(value);
        var hasOwnText = json == '{}' && String(value) != '[object Object]';
        var shown = json === undefined || hasOwnText ? {type: typeof value, text: String(value)} : {json: json};
        var indicator = {value: JSON.stringify(shown), score: 1, status: 'completed'};
        return {response: JSON.stringify({indicatorResponse: [indicator]})};
    }
})(currentInputs, context);
