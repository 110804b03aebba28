"""The one safe writer: a file is replaced in one step, so a crash, Ctrl-C or a full disk leaves the old file whole.

A symbolic link is written through, and a replaced file keeps its mode and its owner. Content that would be lost is
copied first, by `replaced.py`. If the copy fails, the file isn't replaced.
"""

import errno
import io
import os
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO

from .errors import FileError
from .files import read_bytes
from .replaced import Keep, protect

LOCK_SECONDS = 30
_EMPTY_LOCK_SECONDS, _ABANDONED_SECONDS = 3, 600
_WINDOWS_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5) if sys.platform == "win32" else ()
_CAUSES = {errno.ENOSPC: "the disk is full", errno.EROFS: "the disk is read-only"}


class FileChanged(FileError):
    """Something else has saved the file since it was read, so writing it would lose that change."""


def write_text(path: Path, text: str, *, unchanged_since: str | None = None, keep: Keep | None = None) -> None:
    """As `write_bytes`, in UTF-8. Half an emoji is written as an escape, which JSON reads back."""
    write_bytes(path, text.encode("utf-8", "backslashreplace"), unchanged_since=unchanged_since, keep=keep)


def write_bytes(path: Path, data: bytes, *, unchanged_since: str | None = None, keep: Keep | None = None) -> None:
    """Creates or replaces a file, and any folders that it needs.

    `keep` is by default `foreign`; but `never` with `unchanged_since`, as the caller has then read the file.

    Raises:
        FileChanged: `unchanged_since` isn't the `fingerprint` of what the file holds now.
    """
    keep = keep or ("foreign" if unchanged_since is None else "never")
    with nullcontext() if unchanged_since is None else locked(path), replacing(path, keep, unchanged_since) as file:
        file.write(data)


def delete(paths: Sequence[Path]) -> None:
    """Deletes the files that exist, once there is a copy of every one."""
    for path in paths:
        protect(path, None, "always")
    for path in paths:
        with writing(path):
            path.unlink(missing_ok=True)


def fingerprint(data: bytes) -> str:
    """A digest of a file's bytes, by which to tell later whether it has changed. A missing file counts as empty."""
    return sha256(data).hexdigest()


@contextmanager
def replacing(path: Path, keep: Keep = "foreign", unchanged_since: str | None = None) -> Iterator[BinaryIO]:
    """An open file that takes the place of `path` only once the block has ended without an exception.

    `unchanged_since` is as for `write_bytes`. It is checked late, as other programs save without taking our lock.
    """
    draft = _Draft(path, os.urandom(6).hex())
    try:
        with draft.opened() as file:
            yield file
        if unchanged_since is not None and fingerprint(read_bytes(path) if path.exists() else b"") != unchanged_since:
            raise FileChanged(path, "has changed since it was read, so it wasn't replaced.")
        draft.protect_earlier(keep)
        draft.put_in_place()
    finally:
        draft.clear_up()


@contextmanager
def replacing_together(paths: Sequence[Path]) -> Iterator[list[BinaryIO]]:
    """Open files that take the places of `paths` as a set: all are replaced, or none.

    No system can rename several files in one step. So the old files all leave before a new one comes, and the last
    path leaves first and comes last: if it is there, the set is whole. If it isn't, `recover` makes the set whole.
    """
    with locked(paths[-1]):
        files = _FileSet(paths)
        files.recover()
        try:
            with ExitStack() as stack:
                yield [stack.enter_context(draft.opened()) for draft in files.drafts]
            files.swap_or_undo()
        finally:
            files.clear_up()


def check_replaceable(paths: Sequence[Path]) -> None:
    """Refuses, before long work, a set that `replacing_together` couldn't replace now, as when Excel holds a file."""
    with locked(paths[-1]):
        for draft in _FileSet(paths).drafts:
            draft.check()


def recover(paths: Sequence[Path]) -> None:
    """Clears up after a `replacing_together` that was killed. If it had written all its files, they go in place."""
    files = _FileSet(paths)
    if any(draft.has_leftovers() for draft in files.drafts):
        with locked(paths[-1]):
            files.recover()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """A block in which to read, change and write a file, while other processes and threads that lock it wait.

    The lock isn't re-entrant. It is a hidden file beside `path`, which is taken over if its holder has died.
    """
    from filelock import SoftFileLock, Timeout

    lock_file = _hidden_beside(_target_of(path), "lock")
    lock, deadline = SoftFileLock(lock_file), time.monotonic() + LOCK_SECONDS
    with writing(path):
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=min(LOCK_SECONDS, 1), poll_interval=0.01)
            except Timeout:
                if not _remove_if_abandoned(lock_file) and time.monotonic() > deadline:
                    cause = f"is being written by another command. If none is running, delete {lock_file}"
                    raise FileError(path, cause) from None
    try:
        yield
    finally:
        lock.release()


def _remove_if_abandoned(lock_file: Path) -> bool:
    """Deletes a lock file that is too old, and returns whether it did.

    Age is all there is to go by if the holder died before it wrote its process id, or ran in another container.
    """
    with suppress(OSError):
        status = lock_file.stat()
        if time.time() - status.st_mtime > (_ABANDONED_SECONDS if status.st_size else _EMPTY_LOCK_SECONDS):
            lock_file.unlink()
            return True
    return False


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A block in which a failure to write is a `FileError` that names `path` and the cause."""
    try:
        yield
    except OSError as error:
        raise FileError(path, f"can't be written: {_cause_of(error, _real(path))}.") from None


def _cause_of(error: OSError, path: Path) -> str:
    nearest = next(filter(os.path.exists, path.parents), path.parent)  # Unlike Path.exists, this never raises.
    if nearest.is_file():
        return f"{nearest} is a file, not a folder"
    if not isinstance(error, PermissionError):
        return _CAUSES.get(error.errno or 0) or error.strerror or str(error)
    if sys.platform == "win32" and error.filename2:  # The folder took the draft, and only the renaming failed.
        return "another program, such as Excel, has it open. Close it there"
    return f"you have no permission to write in {nearest}"


class _FileSet:
    """The drafts of files that are replaced together. The drafts have fixed names, so hold the lock to use this."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.drafts = [_Draft(path, "set") for path in paths]
        self.mark = _hidden_beside(paths[-1], "swapping")
        """A file that exists from the moment that every draft is whole, until the files are all new or all old."""
        self._last = paths[-1]

    def swap_or_undo(self) -> None:
        drafts = self._protected()
        try:
            with writing(self._last):
                self.mark.touch()
            self._swap(drafts)
        except BaseException:
            for draft in reversed(drafts):
                draft.withdraw()
            for draft in drafts:
                draft.bring_back_earlier()
            self._unmark()
            raise
        self._unmark()

    def recover(self) -> None:
        if self.mark.exists():
            self._swap(self._protected())
            self._unmark()
        self.clear_up()

    def clear_up(self) -> None:
        if not self.mark.exists():
            for draft in self.drafts:
                draft.clear_up()

    def _protected(self) -> list["_Draft"]:
        """The drafts that are waiting, once the files that they replace have been copied where need be."""
        drafts = [draft for draft in self.drafts if draft.is_waiting()]
        for draft in drafts:
            draft.protect_earlier("foreign")
        return drafts

    def _swap(self, drafts: Sequence["_Draft"]) -> None:
        for draft in reversed(drafts):
            draft.set_aside_earlier()
        for draft in drafts:
            draft.put_in_place()

    def _unmark(self) -> None:
        with writing(self._last):
            self.mark.unlink(missing_ok=True)


class _Draft:
    """The new content of a file, kept under a hidden name beside it. A device or a pipe is written directly."""

    def __init__(self, path: Path, tag: str) -> None:
        self._path = path
        self._target = _target_of(path)
        self._draft = _hidden_beside(self._target, f"{tag}.tmp")
        self._earlier = _hidden_beside(self._target, f"{tag}.old")
        self._is_device = False

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """The draft, which is whole and on the disk once the block has ended without an exception."""
        with writing(self._path):
            earlier = self._status()
            self._is_device = earlier is not None and not stat.S_ISREG(earlier.st_mode)
            if not self._is_device:
                self._target.parent.mkdir(parents=True, exist_ok=True)
            file = io.BufferedWriter(_OutputFile(self._path if self._is_device else self._draft, self._path))
        try:
            if earlier and not self._is_device:
                _copy_permissions(earlier, self._draft)
            yield file
            with writing(self._path):
                file.flush()
                if not self._is_device:
                    os.fsync(file.fileno())
                file.close()
        finally:
            with suppress(OSError, FileError):
                file.close()

    def check(self) -> None:
        """Renames the file to its own name, which changes nothing, but fails on Windows while it is held open."""
        with writing(self._path):
            if (earlier := self._status()) and stat.S_ISREG(earlier.st_mode) and sys.platform == "win32":
                self._rename(self._target, self._target)

    def _status(self) -> os.stat_result | None:
        """The status of the file to be replaced; None if there is none. Refuses a folder and a read-only file."""
        earlier = self._path.stat() if self._path.exists() else None
        if earlier and stat.S_ISDIR(earlier.st_mode):
            raise FileError(self._path, "can't be written: it is a folder.")
        if earlier and not os.access(self._path, os.W_OK):
            raise FileError(self._path, "can't be written: it is read-only.")
        return earlier

    def is_waiting(self) -> bool:
        """Whether the draft has been written, and hasn't yet replaced the file."""
        return os.path.exists(self._draft)  # noqa: PTH110 (unlike Path.exists, it never raises)

    def has_leftovers(self) -> bool:
        return any(map(os.path.exists, (self._draft, self._earlier)))

    def protect_earlier(self, keep: Keep) -> None:
        if not self._is_device:
            protect(self._path, self._draft, keep)

    def put_in_place(self) -> None:
        self._rename(self._draft, self._target)

    def withdraw(self) -> None:
        """Undoes `put_in_place`."""
        if not self.is_waiting():
            self._rename(self._target, self._draft)

    def set_aside_earlier(self) -> None:
        if self._target.exists():
            self._rename(self._target, self._earlier)

    def bring_back_earlier(self) -> None:
        if self._earlier.exists():
            self._rename(self._earlier, self._target)

    def clear_up(self) -> None:
        for leftover in (self._draft, self._earlier):
            with suppress(OSError):
                leftover.unlink()

    def _rename(self, old: Path, new: Path) -> None:
        """Renames a file, with retries on Windows, where a virus scanner or a reader may hold it for a moment."""
        if self._is_device:
            return
        with writing(self._path):
            for seconds in _WINDOWS_RETRY_SECONDS:
                with suppress(PermissionError):
                    old.replace(new)
                    return
                time.sleep(seconds)
            old.replace(new)


class _OutputFile(io.FileIO):
    """An open file whose failures name the path that the user gave."""

    def __init__(self, path: Path, shown: Path) -> None:
        super().__init__(path, "w")
        self._shown = shown

    def write(self, data: Any, /) -> int:
        with writing(self._shown):
            return super().write(data)


def _copy_permissions(earlier: os.stat_result, draft: Path) -> None:
    """Gives the draft the earlier file's owner and mode, as far as the user and the disk allow."""
    if sys.platform != "win32":
        for owner in (earlier.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, owner, earlier.st_gid)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(earlier.st_mode))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _target_of(path: Path) -> Path:
    """Only a link is resolved: on Windows, a file that is being renamed can resolve to its new name."""
    return _real(path) if os.path.islink(path) else path.absolute()  # noqa: PTH114


def _hidden_beside(path: Path, suffix: str) -> Path:
    """The path of a hidden file beside `path`, with a name short enough for the disk's limit."""
    return path.parent / f".{path.name[:50]}.{suffix}"
