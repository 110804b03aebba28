"""A user's roles and groups, and how layers of the settings combine into one user."""

import json

import pytest
from support import cli, record, script, write
from support.glide import ANA, BO, failure, value

DESK, SUPPORT, OLD, ROLE = ("b" * 31 + digit for digit in "1234")
TABLES = {
    "sys_user": [{"sys_id": BO, "user_name": "example.b", "name": "Example User B"}],
    "sys_user_group": [
        {"sys_id": DESK, "name": "Desk", "parent": SUPPORT, "active": "true"},
        {"sys_id": SUPPORT, "name": "Support", "parent": DESK, "active": "true"},
        {"sys_id": OLD, "name": "Old", "parent": "", "active": "false"},
    ],
    "sys_user_grmember": [{"user": BO, "group": SUPPORT}],
    "sys_user_has_role": [{"user": BO, "role": ROLE}],
    "sys_user_role": [{"sys_id": ROLE, "name": "itil"}],
}
USER = {"sys_id": ANA, "user_name": "example.a", "roles": ["itil", "knowledge"], "groups": ["Desk", "Old"]}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"['Desk', '{DESK}', 'Support', 'Old', ''].map(name => me.isMemberOf(name))", [True] * 3 + [False] * 2),
        (f"[me.isExplicitMemberOf('{DESK}'), me.isExplicitMemberOf('{SUPPORT}')]", [True, False]),
        ("[me.getMyGroups().toArray(), me.getMyGroups().iterator().next()]", [[DESK, SUPPORT], DESK]),
        ("[gs.getSession().getRoles(), gs.getSession().hasRole('admin')]", ["itil,knowledge", False]),
        ("[b.getDisplayName(), b.isExplicitMemberOf('Support'), b.getRoles()]", ["Example User B", True, ["itil"]]),
        ("me.getUserByID('example.a') === me", True),
    ],
)
def test_roles_and_groups(code, expected):
    code = f"var me = gs.getUser(), b = me.getUserByID('example.b');; {code}"
    assert value(code, settings={"tables": TABLES, "user": USER}) == expected


def test_a_name_cannot_be_compared_with_a_sys_id():
    assert value(f"gs.getUser().isMemberOf('{DESK}')", settings={"user": USER}, warns="missing-record") is False
    assert "'Desk' has none" in failure("gs.getUser().getMyGroups()", settings={"user": USER}).message


def test_an_unknown_user_fails():
    assert "no fixture of sys_user" in failure("gs.getUser().getUserByID('nobody')").message


def test_a_named_user_with_no_roles_is_not_an_admin_in_silence():
    assert value("gs.hasRole('admin')", settings={"user": {"user_name": "example.a"}}, warns="missing-user") is True
    assert value("gs.hasRole('admin')", settings={"user": {"time_zone": "Europe/Paris"}}) is True


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ({"time_zone": "Europe/Paris"}, "example.a,false,Europe/Paris,true,1,2"),
        ({"time_zone": "UTC", "interactive": False, "roles": ["admin"]}, "example.a,true,UTC,false,1,2"),
        ({"preferences": {"b": 3}}, "example.a,false,Asia/Tokyo,true,1,3"),
    ],
)
def test_a_cases_user_changes_only_the_keys_that_it_gives(user, expected):
    shown = "[gs.getUserName(), gs.hasRole('admin'), gs.getTimeZoneName(), gs.isInteractive(), "
    write("m.js", script(value=shown + "gs.getPreference('a'), gs.getPreference('b')].join()"))
    write("run.json", record())
    lower = USER | {"time_zone": "Asia/Tokyo", "interactive": True, "preferences": {"a": 1, "b": 2}}
    case = {"name": "one", "execution": "run.json", "user": user, "expect": {"value": expected}}
    write("m.metric.yaml", json.dumps({"user": lower, "cases": [case]}))
    assert "1 passed" in cli("test").stdout
