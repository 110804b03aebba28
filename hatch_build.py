"""Makes `pip install -e .` work for three top-level folders that install as one package.

`.editable/metricrig` links to `runner/`, in which `parser` and `js_stdlib` link to their folders. Python and type
checkers follow links, so both see every edit and every new file with no reinstall.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LINKS = {".editable/metricrig": "runner", "runner/parser": "parser", "runner/js_stdlib": "js_stdlib"}


class LinkFolders(BuildHookInterface[Any]):
    """Makes the links, for an editable install only."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for name, folder in LINKS.items() if version == "editable" else ():
            link, target = Path(self.root, name), Path(self.root, folder)
            link.parent.mkdir(exist_ok=True)
            link.unlink(missing_ok=True)
            if sys.platform == "win32":  # A symbolic link needs an administrator there. A junction doesn't.
                # The paths are relative, as cmd would obey an & in the name of the clone's folder.
                mklink = ["cmd", "/c", "mklink", "/J", str(Path(name)), folder]
                subprocess.run(mklink, cwd=self.root, check=True, capture_output=True)
            else:
                link.symlink_to(target)
