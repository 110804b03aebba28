"""Paths as cmd and PowerShell hand them over."""

import json
import sys
from pathlib import Path

import click
import pytest
from support import cli, record, script, write

from metricrig.cli.group import cli as group
from metricrig.cli.windows_paths import expand_paths


@pytest.fixture(autouse=True)
def _files():
    for name in ("b.js", "a.js", "run1.json", "run[1].json", "logs [old]/x.json", "logs [old]/deep/y.json"):
        write(name, "")


def expanded(*words):
    return [word.replace("\\", "/") for word in expand_paths(group.get_command(None, "eval"), words)]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["*.js", "--json"], ["a.js", "b.js", "--json"]),
        (["--json", "?.js"], ["--json", "a.js", "b.js"]),
        (["--data", "run*"], ["--data", "run1.json", "--data", "run[1].json"]),
        (["--tables=run*"], ["--tables", "run1.json", "--tables", "run[1].json"]),
        (["logs [old]/**/*.json"], ["logs [old]/deep/y.json", "logs [old]/x.json"]),
        (["--data", 'logs [old]"'], ["--data", "logs [old]"]),
    ],
)
def test_a_path_is_expanded(words, expected):
    assert expanded(*words) == expected


@pytest.mark.parametrize(
    "words",
    [
        ["run[1].json"],
        ["*.none"],
        ["~$book.xlsx"],
        ["--data", "-"],
        ["--data"],
        ["--plan", "*"],
        ["--where", "utteranceLIKE%PATH%"],
        ["--input", 'price="$$5 or $PATH"'],
        ["--plan", "--data", "--by", "~"],
    ],
)
def test_anything_else_stays_as_it_was_typed(words):
    assert expanded(*words) == words


def test_a_tilde_is_the_home_folder():
    assert expanded("--out", "~\\results") == ["--out", f"{Path.home().as_posix()}/results"]


def test_an_option_for_one_path_refuses_several():
    with pytest.raises(click.UsageError, match=r"--baseline takes one path, but run\* matches 2"):
        expanded("--baseline", "run*")


def test_a_backslash_that_swallowed_the_closing_quote_is_named():
    with pytest.raises(click.UsageError, match=r"Leave out the backslash after \.\\my logs:"):
        expanded("--data", '.\\my logs" --out results')


def test_every_option_that_takes_a_path_is_expanded():
    commands = [group.get_command(None, name) for name in group.list_commands(None)]
    values = {
        expand_paths(command, [option.opts[0], "a.j*"])[1]
        for command in commands
        for option in command.params
        if isinstance(option, click.Option) and option.type.name.lower() in ("path", "directory", "file")
    }
    assert values == {"a.js"}


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere the shell expands paths")
def test_the_command_expands_paths_and_nothing_else():
    write("a.js", script(value="currentInputs.price + ' ' + currentInputs.executionplansysid"))
    write("run1.json", record("other"))
    write("run[1].json", record("meant"))
    result = json.loads(cli("run", "A.J*", "run[1].json", "--input", "price=$$5 100%%", "--json").stdout)
    assert result["indicators"][0]["value"] == "$$5 100%% meant"
