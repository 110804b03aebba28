import pytest
from support import cli, record, script, write


@pytest.mark.parametrize(
    ("mark", "verdict", "said"),
    [
        (1, "pass", "1 passed"),
        (2, "fail", "1 passed"),
        (2, "pass", "fail, with the result 1"),
        (None, "fail", "no verdict"),
    ],
)
def test_a_case_can_expect_a_verdict(mark, verdict, said):
    write("m.js", script())
    write("run.json", record())
    case = {"name": "one", "execution": "run.json", "expect": {"verdict": verdict}}
    write("m.metric.yaml", {"cases": [case], **({"pass_at": mark} if mark else {})})
    assert said in cli("test", status=0 if said == "1 passed" else 1).stdout
