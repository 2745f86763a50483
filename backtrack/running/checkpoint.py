"""Keeps a search's ledger in a SQLite file.

The file has one table of names and JSON values. Each save is one transaction, so a kill or a full disk leaves the save
before it. The connection keeps its lock for as long as the search runs, and the system frees that with the process.
"""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import attrs

from backtrack.engines.piece import Piece
from backtrack.errors import CheckpointError, OptionError
from backtrack.introspect.fingerprint import fingerprint, inventory
from backtrack.plugins.contract import prepare
from backtrack.running.encoding import decode, encode
from backtrack.running.frontier import Frontier, Name
from backtrack.running.job import Task
from backtrack.running.replay import Scout

APPLICATION = int.from_bytes(b"AlgB")
VERSION = 1
SCHEMA = "CREATE TABLE search (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID"
INTERVAL = 0.5
"""The fewest seconds between two saves."""

DIFFERENCES = {
    "problem": "another problem",
    "goal": "another kind of search",
    "parameters": "other parameters",
    "prefix": "another prefix",
    "code": "other plugin code, or other values of the globals that it uses",
    "state": "another state: initialize must build the same one each time",
}
"""What identifies a search, and how to say that it differs."""


class Checkpoint:
    """An open checkpoint. `ledger` is the one that it holds."""

    def __init__(self, path: str | PathLike[str], task: Task, scout: Scout, ledger: Frontier) -> None:
        """Resume from the file, or start it with a ledger on which no work has been done."""
        if not isinstance(path, str | PathLike):
            raise OptionError(f"checkpoint must be the path of a file, not {path!r}")
        self.ledger = ledger
        self._path, self._scout, self._plugin = Path(path), scout, type(task.problem)
        self._due = time.perf_counter() + INTERVAL
        self._rows: dict[str, Any] = {
            "problem": self._plugin.__name__,
            "goal": task.goal.name.lower() + " with mems" * task.mems,
            "parameters": fingerprint(task.problem),
            "prefix": fingerprint(ledger.pieces[0].prefix),
            "code": self._code(task),
            "state": inventory(prepare(task.problem)),  # a look inside the search's own copy would slow its hooks
        }
        self._task = task
        with self._explaining("opened"):
            self._database = sqlite3.connect(self._path.absolute(), timeout=0, isolation_level=None)
        try:
            self._open()
        except BaseException:
            self._database.close()
            raise

    def due(self) -> bool:
        """Tell whether it is time to save."""
        return time.perf_counter() > self._due

    def save(self, ledger: Frontier) -> None:
        """Replace the ledger in the file."""
        began = time.perf_counter()
        if ledger is not self.ledger:
            self._write(ledger)
        now = time.perf_counter()
        self._due = now + min(max(INTERVAL, 100 * (now - began)), 4 * INTERVAL)

    def close(self, ledger: Frontier) -> None:
        """Save for the last time, and let go of the file."""
        with contextlib.closing(self._database):
            if ledger is not self.ledger:
                self._rows["code at the end"] = self._code(self._task)  # hooks may have filled a cache in a global
                self._write(ledger)

    def _code(self, task: Task) -> str:
        return fingerprint(task.problem, self._plugin, source=True)

    def _open(self) -> None:
        execute = self._database.execute
        with self._explaining("opened"):
            execute("PRAGMA locking_mode = EXCLUSIVE")
            execute("BEGIN EXCLUSIVE")
            if self._path.stat().st_size:
                self._resume(self._read())
                execute("ROLLBACK")
                return
            execute(f"PRAGMA application_id = {APPLICATION}")
            execute(f"PRAGMA user_version = {VERSION}")
            execute(SCHEMA)
        self._rows["sounding"] = self._scout.sound()[:2]
        self._write(self.ledger)

    def _read(self) -> dict[str, Any]:
        execute = self._database.execute
        if execute("PRAGMA application_id").fetchone() != (APPLICATION,):
            raise CheckpointError(f"{self._path} is no checkpoint: name another file")
        if (version := execute("PRAGMA user_version").fetchone()[0]) != VERSION:
            raise CheckpointError(f"{self._path} is a checkpoint of format {version}; this release reads {VERSION}")
        if execute("SELECT sql FROM sqlite_master").fetchall() == [(SCHEMA,)]:  # so no view or trigger runs
            texts = dict(execute("SELECT name, value FROM search"))
            if texts.pop("checksum", None) == _checksum(texts):
                with contextlib.suppress(ValueError, KeyError, TypeError):
                    return {name: decode(text) for name, text in texts.items()}
        raise CheckpointError(f"the checkpoint {self._path} is damaged")

    def _resume(self, rows: dict[str, Any]) -> None:
        for name, difference in DIFFERENCES.items():
            if self._rows[name] not in (rows.get(name), rows.get(f"{name} at the end")):
                shown = f" ({rows.get(name)!r})" if name in ("problem", "goal") else ""
                raise CheckpointError(f"{self._path} is the checkpoint of {difference}{shown}; name another file")
        if rows["pieces"] and self._scout.sound(rows["sounding"][0])[:2] != rows["sounding"]:
            raise CheckpointError(
                f"{self._path} is the checkpoint of another tree; the plugin may follow the order of a set of strings"
            )
        self._rows = rows
        named = rows["best"] and Name(*rows["best"])
        sums = {name: rows[name] for name in self._sums(self.ledger)}
        tally = attrs.evolve(self.ledger.tally, **sums, levels=list(rows["levels"]), best=self._scout.recall(named))
        pieces = tuple(Piece(*piece) for piece in rows["pieces"])
        self.ledger = Frontier(self.ledger.goal, tally, pieces, rows["ahead"], named)

    def _write(self, ledger: Frontier) -> None:
        self._rows |= self._sums(ledger)
        self._rows.update(levels=tuple(ledger.tally.levels), pieces=ledger.pieces, ahead=ledger.ahead, best=ledger.best)
        texts = {name: encode(value) for name, value in self._rows.items()}
        with self._explaining("written"), self._database:
            if not self._database.in_transaction:
                self._database.execute("BEGIN")
            rows = [*texts.items(), ("checksum", _checksum(texts))]
            self._database.executemany("INSERT OR REPLACE INTO search VALUES (?, ?)", rows)
        self.ledger = ledger

    @staticmethod
    def _sums(ledger: Frontier) -> dict[str, Any]:
        return attrs.asdict(ledger.tally, recurse=False, filter=attrs.filters.exclude("levels", "best"))

    @contextlib.contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            message = {
                sqlite3.SQLITE_BUSY: f"the checkpoint {self._path} is in use by another search",
                sqlite3.SQLITE_NOTADB: f"{self._path} is no checkpoint: name another file",
                sqlite3.SQLITE_CORRUPT: f"the checkpoint {self._path} is damaged",
                sqlite3.SQLITE_CANTOPEN: f"the checkpoint {self._path} cannot be opened: "
                "it must be a file that can be written, in a folder that exists",
            }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            hint = "; is the disk full? The last save is kept" if verb == "written" else ""
            raise CheckpointError(message or f"the checkpoint {self._path} cannot be {verb} ({error}){hint}") from error


def _checksum(texts: dict[str, str]) -> str:
    return fingerprint(sorted(texts.items(), key=str))
