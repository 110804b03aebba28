"""The command as a process of its own, to interrupt or kill, and the workers that it starts."""

import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from support import COMMAND, wait_until

# On Windows, Ctrl-C goes to every process of a console, and only a process that joins the console can press it.
PRESS_CTRL_C = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
assert windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""


def start(*arguments):
    """The running command. On Windows it has a console of its own."""
    return psutil.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


@contextmanager
def started(*arguments):
    """As `start`, but the command is killed at the end of the block."""
    with start(*arguments) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def press_ctrl_c(process):
    """Interrupts a process from `start`, as its terminal would."""
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


def is_busy_worker(process):
    """Whether it has run scripts for a while. A worker does that off its main thread, and starts no process."""
    with suppress(psutil.NoSuchProcess):
        return any(thread.user_time > 0.6 for thread in process.threads()[1:]) and not process.children()
    return False


def busy_workers(process):
    """Waits for them. On Windows they aren't its own children, as a virtual environment's Python is a launcher."""
    return wait_until(lambda: list(filter(is_busy_worker, process.children(recursive=True))))


def have_ended(workers):
    with suppress(psutil.NoSuchProcess):
        return not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in workers)
    return False
