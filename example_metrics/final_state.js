// Final state: scores the share of a record's fields that hold what the agent should have left there.
//
// Input expected_fields: a JSON object of stored or displayed values: {"state": "Resolved", "active": false}
// Inputs table and record (optional): the table, and a number or sys_id. By default, the run's related task.
//
// It reads the record as it is now. Evaluate soon after the run, before anyone else edits it.
(function runScript(currentInputs, context) {
    var payload = readPayload();
    if (!payload) return cannotJudge('The parser tool gave no execution to score.');

    var expected = readObject(input('expected_fields'));
    var fields = Object.keys(expected);
    if (!fields.length) return cannotJudge('The input expected_fields must be JSON such as {"state": "Resolved"}.');

    var plan = Object(payload.executionPlanDetails);
    var table = input('table') || plan.relatedTaskTable;
    var id = input('record') || plan.relatedTask;
    if (!table || !id) return cannotJudge('The run has no related task. Give the inputs table and record.');

    var record = new GlideRecord(table);
    if (!record.isValid()) return cannotJudge('There is no table ' + table + '.');

    // A query on a field that doesn't exist matches every record, so check the names first.
    var key = /^[\da-f]{32}$/.test(id) ? 'sys_id' : 'number';
    var unknown = fields.concat(key).filter(function (field) { return !record.isValidField(field); });
    if (unknown.length) return cannotJudge('The table ' + table + ' has no field ' + unknown.join(', ') + '.');

    // The record may have been deleted since, or be hidden from this script. That isn't the agent's fault.
    if (!record.get(key, id)) return cannotJudge('No record ' + id + ' was found in ' + table + '.');

    var faults = fields.map(faultIn).filter(Boolean);
    var right = fields.length - faults.length;
    var count = right + ' of ' + fields.length + ' fields of ' + record.getDisplayValue() + ' are as expected.';
    return scored(right / fields.length, [count].concat(faults).join(' '));

    // getValue() gives null for an empty field, and 1 or 0 for a boolean, which is displayed as true or false.
    function faultIn(field) {
        var wanted = text(expected[field]);
        var shown = text(record.getDisplayValue(field));
        var held = [text(record.getValue(field)).toLowerCase(), shown.toLowerCase()];
        return held.indexOf(wanted.toLowerCase()) == -1 ? field + ' is "' + shown + '", not "' + wanted + '".' : '';
    }

    function readObject(json) {
        try {
            return /^\{/.test(json) ? JSON.parse(json) : {};
        } catch (e) {
            return {};
        }
    }

    function text(value) {
        return value == null ? '' : String(value).trim();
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
