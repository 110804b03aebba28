import json

from support import cli, record, script, write

INCLUDE = """var Orders = {
  open: function (payload) {
    var gr = new GlideRecord('incident'); gr.addQuery('number', 'INC1'); gr.query();
    if (!gr.next())
      return 0;
    return payload.executionInputs.utterance;
  }
};"""


def test_each_line_has_its_file_and_queries_have_their_rows():
    write("Orders.js", INCLUDE)
    write("m.js", script("Orders.open(payload); Orders.open(payload); payload.executionPlanDetails.state;"))
    write("tables.json", {"incident": [{"number": "INC1"}, {"number": "INC2"}]})
    arguments = ["run", "m.js", write("run.json", record()), "--include", "Orders.js", "--tables", "tables.json"]

    text = cli(*arguments, "--explain", "--brief").stdout
    assert '  m.js\n    4  payload.executionPlanDetails.state = "completed"\n  Orders.js\n    6  payload.exec' in text
    assert "  Orders.js\n    3  incident number=INC1 = 1 row, 2 times\n" in text
    assert "  Orders.js\n    5  return 0;\n" in text

    explanation = json.loads(cli(*arguments, "--explain", "--json").stdout)["explanation"]
    assert explanation["queries"] == [
        {"table": "incident", "query": "number=INC1", "rows": 1, "times": 2, "file": "Orders.js", "line": 3}
    ]
    assert explanation["includes"] == [{"file": "Orders.js", "lines_not_run": [5], "lines_run_in_part": []}]
    assert explanation["lines_not_run"] == []
