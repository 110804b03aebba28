from support import record, script, write
from support.suite_runs import run_suites, verdicts


def test_the_line_end_of_a_yaml_block_does_not_switch_excludes_off():
    write("m.js", script(value="'an invented id was given'"))
    write("run.json", record())
    case = "- name: {0}\n  execution: run.json\n  expect:\n    value:\n      excludes: >\n        {0} id\n"
    write("m.metric.yaml", f"cases:\n{case.format('invented')}{case.format('other')}")
    assert verdicts(run_suites(".")) == {"invented": False, "other": True}
