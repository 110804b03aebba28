// Verbosity: scores 1 if each of the agent's messages keeps to a word limit, and else limit / words of the longest.
//
// Input max_words (optional): the limit for one message. The default is 120.
(function runScript(currentInputs, context) {
    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    var limit = Number(input('max_words') || 120);
    if (!(limit >= 1)) return cannotJudge('The input max_words must be a number, 1 or more.');
    var lengths = saidBy('agent').map(countWords);
    if (!lengths.length) return cannotJudge('The agent said nothing to the user.');

    var longest = Math.max.apply(null, lengths);
    var over = lengths.filter(function (words) { return words > limit; }).length;
    return scored(over ? limit / longest : 1, over + ' of ' + lengths.length + ' messages are over the limit of ' +
        limit + ' words. The longest has ' + longest + '.');

    // HTML tags, bullets and table rules aren't words. Chinese and Japanese have no spaces: two characters make a word.
    function countWords(text) {
        var spaced = text
            .replace(/<\/?[a-z][a-z\d]*(\s[^<>]*)?\/?>/gi, ' ')
            .replace(/[\u3040-\u30ff\u4e00-\u9fff]{1,2}/g, ' word ');
        return (spaced.match(/[a-z\d\u00c0-\u1fff\uac00-\ud7af][^\s|]*/gi) || []).length;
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
