/// <reference path="metricrig.d.ts" />

// Scores 1 when the agent called the expected tool, and 0 when it didn't.
// Paste this whole file into the platform's Script Editor.
(function runScript(currentInputs, context) {
    // The parser's output arrives as an object or as JSON text, sometimes still wrapped in `output`.
    var out = context['AgenticExecutionParserTool.output'];
    if (typeof out == 'string') out = JSON.parse(out);
    if (out && out.output) out = out.output;

    // 'error' means "could not evaluate". Such an execution is left out of the run, rather than counted as a 0.
    if (!out || out.status != 'success') return respond('The execution could not be parsed.', 0, 'error');

    var payload = out.payload;
    var called = [];
    payload.executionOutputs.agents.forEach(function (agent) {
        agent.tools.forEach(function (call) {
            called.push(call.name);
        });
    });
    gs.info('Calls: {0}', called.join(', '));

    // Each input is declared on the metric's form, and under `inputs` in the suite beside this file.
    var expected = currentInputs.expected_tool;
    if (called.indexOf(expected) == -1) return respond('The agent never called ' + expected + '.', 0, 'completed');
    return respond('The agent called ' + expected + '.', 1, 'completed');

    /**
     * The result, in the shape that the platform needs.
     * @param {string} reason
     * @param {number} score
     * @param {'completed' | 'error'} status
     */
    function respond(reason, score, status) {
        return {response: JSON.stringify({indicatorResponse: [{value: reason, score: score, status: status}]})};
    }
})(currentInputs, context);
