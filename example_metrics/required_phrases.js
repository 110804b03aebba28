// Required phrases: scores the share of the phrases that the agent said to the user.
//
// Input required_phrases: one phrase a line, or a JSON list. Separate wordings that are equally good with |.
// Input look_in (optional): all, for any of the agent's messages (the default), or last, for its final one.
//
// Phrases match whole words. Case, spacing, curly quotes, Markdown's * and `, and the commas in 1,200 are ignored.
(function runScript(currentInputs, context) {
    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    var lookIn = input('look_in').toLowerCase() || 'all';
    if (lookIn != 'all' && lookIn != 'last') return cannotJudge('The input look_in must be all or last.');
    var listed = input('required_phrases');
    var phrases;
    try {
        phrases = /^\[\s*["\d\]]/.test(listed) ? JSON.parse(listed).map(String) : listed.split(/\r?\n/);
    } catch (e) {
        return cannotJudge('The input required_phrases starts as a JSON list, but is not valid JSON.');
    }
    phrases = phrases.filter(function (phrase) { return wordings(phrase).length; });
    if (!phrases.length) return cannotJudge('List the phrases in the input required_phrases.');
    if (!saidBy('user').length && !saidBy('agent').length) return cannotJudge('There is no conversation.');

    var messages = saidBy('agent').slice(lookIn == 'last' ? -1 : 0).map(plain);
    var missing = phrases.filter(function (phrase) { return !wordings(phrase).some(wasSaid); });

    var found = phrases.length - missing.length;
    var reason = found + ' of ' + phrases.length + ' required phrases are in the agent\'s ' +
        (lookIn == 'last' ? 'last message.' : 'messages.');
    if (missing.length) reason += ' Missing: "' + missing.join('", "') + '".';
    return scored(found / phrases.length, reason);

    function wordings(phrase) {
        return phrase.split('|').map(plain).filter(Boolean);
    }

    // "resolved" isn't in "unresolved", nor "4" in "24" or "4.5".
    function wasSaid(wording) {
        var before = /^\w/.test(wording) ? '\\b' : '';
        var after = /\w$/.test(wording) ? '\\b' : '';
        if (/^\d/.test(wording)) before = '(^|[^\\w.]|\\D\\.)';
        if (/\d$/.test(wording)) after += '(?!\\.0*[1-9])';
        var pattern = new RegExp(before + wording.replace(/[^\w\s]/g, '\\$&') + after);
        return messages.some(function (message) { return pattern.test(message); });
    }

    function plain(text) {
        return text.toLowerCase()
            .replace(/[*`]/g, '')
            .replace(/[\u2018\u2019]/g, '\'')
            .replace(/[\u201c\u201d]/g, '"')
            .replace(/(\d),(?=\d{3}\b)/g, '$1')
            .replace(/\s+/g, ' ')
            .trim();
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
