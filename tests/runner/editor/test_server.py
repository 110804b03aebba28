"""Who may use the server, and what it may write."""

import json
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support import IS_WINE, cli, record, write
from support.editor import COUNTS_WORDS, project

from metricrig.editor import server

API = [route.path for route in server.API]
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="a symbolic link needs an administrator there")


def test_it_prints_its_address_first_with_a_new_token(edit):
    editor = edit()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", editor.address)
    assert editor.token != edit().token


@pytest.mark.skipif(IS_WINE, reason="Wine 8 lists no process's sockets")
def test_it_listens_on_loopback_alone(edit):
    editor = edit()
    started = psutil.Process(editor.process.pid)
    sockets = [one for process in (started, *started.children(recursive=True)) for one in process.net_connections()]
    assert [one.laddr for one in sockets if one.status == "LISTEN"] == [("127.0.0.1", editor.port)]


def test_every_route_needs_the_token_and_no_page_gives_it_out(edit):
    project()
    editor = edit()
    for path in [*API, "/api/unknown", f"/api/metrics?token={editor.token}"]:
        for wrong in (None, "Bearer wrong", editor.token, "Bearer é"):
            assert editor.send(path, {}, Authorization=wrong)[0] == 401, path
    for path in ("/", f"/?token={editor.token}", "/editor/main.js", "/vs/loader.js"):
        status, text, headers = editor.send(path, Authorization=None)
        assert (status, editor.token in text + str(headers)) == (200, False)
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(edit):
    editor = edit()
    own = f"127.0.0.1:{editor.port}"
    foreign = [{"Host": host} for host in (f"other.test:{editor.port}", "127.0.0.1:1", f"{own}.other.test")]
    foreign += [{"Origin": origin} for origin in ("http://other.test", "null", "http://127.0.0.1:1", f"https://{own}")]
    assert {editor.send(path, **headers)[0] for path in ("/", "/api/metrics") for headers in foreign} == {403}
    assert editor.send("/api/metrics", Origin=f"http://{own}")[0] == 200


def test_a_path_names_nothing(edit):
    project()
    write("inner/n.js", COUNTS_WORDS)
    editor = edit("inner")
    for name in ("n.js", "../m.js", str(Path("m.js").resolve())):
        assert "no such metric" in editor.call("save", metric=name, text="gone", base="", status=400)["error"]
    assert "is a path" in editor.call("create", name="../outside", status=400)["error"]
    editor.call("draft", metric=editor.metrics()["n"], tab="../../x", draft={"text": "", "base": ""}, status=400)
    assert editor.send("/editor/../__init__.py")[0] == editor.send("/editor/%2e%2e/__init__.py")[0] == 404
    saved_as = json.loads(editor.send("/api/import?name=../../x.json", record())[1])["savedAs"]
    assert Path("inner", saved_as).parent == Path("inner/logs")
    assert sorted(path.name for path in Path().iterdir()) == ["inner", "logs", "m.js", "m.metric.yaml"]


@needs_links
def test_no_link_leads_a_write_out_of_the_folder(edit):
    project(cases=[{"name": "pinned", "execution": "logs", "plan": "one", "expect": "snapshot"}])
    write("m.labels.csv", "execution,label\n")
    write("m.snapshots.json", {"format": 1, "cases": {}})
    for name in ("m.recordings", ".metricrig", "executions"):
        Path(name).mkdir()
    outside = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    Path("inner").mkdir()
    for path in (path for path in outside if path.parent == Path()):
        Path("inner", path).symlink_to(path.resolve())
    editor = edit("inner")
    draft, metric = editor.draft(), editor.metrics()["m"]
    version = editor.call("on-disk", metric=metric)["saved"]["version"]
    refusals = [
        editor.call("save", metric=metric, text="gone", base=version, status=400)["error"],
        editor.call("draft", metric=metric, tab="a", draft={"text": "", "base": ""}, status=400)["error"],
        editor.call("label", metric=metric, execution="one", label="pass", status=400)["error"],
        editor.call("add-case", **draft, execution="one", name="new", expect="score", status=400)["error"],
        editor.call("accept", metric=metric, test="pinned", before=None, after=None, status=400)["error"],
        editor.call("create", name="new", status=400)["error"],
        editor.call("samples", status=400)["error"],
        editor.call("record", **draft, execution=None, max_calls=1)["error"],
        *editor.call("run-test", **draft, execution="one")["notes"],
    ]
    assert ["lies outside the folder" in text for text in refusals] == [True] * 9
    assert {
        path: path.is_file() and path.read_bytes() for path in Path().rglob("*") if path.parts[0] != "inner"
    } == outside


def test_a_port_that_is_taken_and_a_missing_script_are_named(edit):
    assert "Leave out --port" in cli("edit", "--no-open", "--port", edit().port, status=2).stderr
    assert "no such file" in cli("edit", "gone.js", "--no-open", status=2).stderr


def test_ctrl_c_is_the_servers_to_handle_as_soon_as_the_address_is_printed():
    program = """import importlib, runpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
def press_ctrl_c(_):
    signal.raise_signal(signal.SIGINT)
    print("Not cut short", flush=True)
importlib.import_module("metricrig.cli.edit").note = press_ctrl_c
runpy.run_module("metricrig", run_name="__main__")"""
    command = [sys.executable, "-c", program, "edit", "--no-open", "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (done.stdout.splitlines()[1:], done.stderr.strip()) == (["Not cut short"], "Interrupted.")


def test_ctrl_c_waits_for_no_script(edit):
    project("while (true);", timeout=1000)
    editor = edit()
    connection = editor.connect("/api/score-all", editor.draft())
    connection.getresponse()
    workers = editor.process.children(recursive=True)
    editor.stop()
    connection.close()
    assert (editor.process.returncode, psutil.wait_procs(workers, 30)[1]) == (130, [])
