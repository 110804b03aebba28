from pathlib import Path
from unittest.mock import Mock

from support import script, write

from metricrig.editor.folder import Folder
from metricrig.editor.workspace import Workspace
from metricrig.scoring.metric import metric_of


def test_settings_that_are_saved_while_they_load_are_loaded_again(monkeypatch):
    def load_during_a_save(*arguments):
        write("m.metric.yaml", "pass_at: 0.25")
        return metric_of(*arguments)

    write("m.js", script())
    write("m.metric.yaml", "pass_at: 1")
    workspace = Workspace(Folder(Path()), Mock(), Mock(), options={}, sources=[], where=[])
    (files,) = workspace.find_metrics()
    with monkeypatch.context() as patch:
        patch.setattr("metricrig.editor.workspace.metric_of", load_during_a_save)
        assert workspace.metric(files.id).settings.pass_at == 1
    assert workspace.metric(files.id).settings.pass_at == 0.25
