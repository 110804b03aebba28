"""`audit` of a metric that asks a judge."""

import pytest
from support import write
from support.auditing import ANSWER, audited, counts, giving_up, logs, metric
from support.mock_judge import ASK, SKILL

import metricrig
from metricrig.audit import sample


def judged(answer):
    return metric("m", f"Number(ask({ANSWER}))", ASK, f"pass_at: 3\nskills: {{'{SKILL}': {{{answer}}}}}")


def test_a_scripted_answer_judges_no_new_request():
    audit = audited(judged("model_output: '5'"), strict=True)
    assert counts(audit, "calls-failed") == {"tried": 3, "missed": 3}
    assert counts(audit, "invented-answer") == {"tried": 3, "unjudged": 3}
    assert audit["problems"] == []


def test_a_model_is_asked_only_with_record_and_only_what_is_new(judge):
    m, model = judged("prompt: '{{text}}'"), {"judge_url": judge.url, "judge_model": "small"}
    judge.reply = lambda prompt: (200, "1" if "raised" in prompt else "5", {})
    audit = audited(m, **model)
    assert (audit["metrics"][0]["states"], audit["judge"]["missing"], judge.prompts) == ({"unjudged": 3}, 1, [])
    audit = audited(m, record=True, max_calls=1, **model)
    assert (counts(audit, "invented-answer"), judge.prompts) == ({"tried": 3, "unjudged": 3}, ["It has shipped."])
    for options in ({"record": True}, {}):
        audit = audited(m, **options, **model)
        assert counts(audit, "invented-answer") == {"tried": 3, "caught": 3}
        assert counts(audit, "leaked-id") == counts(audit, "did-nothing") == {"tried": 3, "missed": 3}
        assert len(judge.prompts) == 4


def asking_about_each(then):
    """A metric that asks its judge about each execution, and then does something with `answer`."""
    body = f"{ASK} var answer = ask(currentInputs.executionplansysid); {then}"
    return metric("m", "1", body, f"pass_at: 1\nskills: {{'{SKILL}': {{prompt: '{{{{text}}}}'}}}}")


@pytest.mark.parametrize(("code", "problems"), [("", []), ("answer.no.more", ["m can't score any execution."])])
def test_executions_past_the_judges_limit_dont_hide_why_a_script_gives_up(judge, code, problems):
    m = asking_about_each(f"try {{ {code} }} catch (error) {{}}")
    write(m, m.read_text().replace("'completed'", "'error'"))
    judge.reply = lambda _: (200, "5", {})
    audit = audited(m, data=logs(count=25), strict=True, record=True, judge_url=judge.url, judge_model="small")
    assert (audit["metrics"][0]["states"], audit["problems"]) == ({"unscored": 20, "unjudged": 5}, problems)


def test_refresh_asks_again_about_the_logged_executions(judge):
    m, model = asking_about_each(""), {"record": True, "judge_url": judge.url, "judge_model": "small"}
    judge.reply = lambda _: (200, "5", {})
    asked = [audited(m, **model, refresh=refresh)["judge"]["asked"] for refresh in (False, False, True)]
    assert asked == [3, 0, 3]


def test_a_new_answer_counts_for_every_execution_that_sends_its_request(judge):
    m, data = judged("prompt: '{{text}}'"), logs(count=25)
    judge.reply = lambda _: (200, "5", {})
    recorded = audited(m, data=data, record=True, judge_url=judge.url, judge_model="small")
    assert recorded["metrics"][0]["passes"] == 25
    assert recorded | {"judge": None} == audited(m, data=data) | {"judge": None}
    judge.reply = lambda _: (200, "1", {})
    with pytest.warns(UserWarning, match="Kept a copy"):
        refreshed = audited(m, data=data, record=True, refresh=True, judge_url=judge.url, judge_model="small")
    assert refreshed["metrics"][0]["states"] == {"not-passing": 25}


@pytest.mark.parametrize("had_answers", [False, True])
def test_a_call_that_the_model_refuses_is_counted_and_gives_no_score(judge, had_answers):
    m, model = asking_about_each(""), {"record": True, "judge_url": judge.url, "judge_model": "small"}
    if had_answers:
        judge.reply = lambda _: (200, "5", {})
        audited(m, **model)
    judge.reply = lambda _: (200, "", {})
    audit = audited(m, **model, refresh=had_answers)
    assert (audit["judge"]["asked"], audit["metrics"][0]["passes"]) == (3, 0)


def test_a_model_is_asked_though_few_executions_need_it(judge):
    m, data = judged("prompt: '{{text}}'"), logs(count=60)
    last = sample.Sample(metricrig.load_executions(data), 0).executions[-1].id
    giving_up(m, f"currentInputs.executionplansysid != '{last}'")
    judge.reply = lambda _: (200, "5", {})
    assert audited(m, data=data, strict=True)["problems"] == ["m can't score any execution."]
    audit = audited(m, data=data, strict=True, record=True, judge_url=judge.url, judge_model="small")
    assert (audit["problems"], audit["metrics"][0]["passes"]) == ([], 1)
