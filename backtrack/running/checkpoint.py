"""Keeps a search's position in a SQLite file.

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

from backtrack.engines.piece import Piece
from backtrack.engines.search import Search
from backtrack.engines.statistics import Statistics
from backtrack.errors import CheckpointError
from backtrack.introspect.fingerprint import fingerprint, inventory
from backtrack.plugins.contract import prepare
from backtrack.running.encoding import decode, encode
from backtrack.running.frontier import Position
from backtrack.running.solution_refs import SolutionRef, decode_best, encode_best

APPLICATION = int.from_bytes(b"AlgB")
VERSION = 2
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
    """An open checkpoint. It holds `position`, and that the caller has had `given` reports from beyond there."""

    def __init__(self, path: str | PathLike[str], search: Search, start: Position) -> None:
        """Resume from the file, or start it at a position where no work has been done."""
        spec = search.spec
        self.position, self.given = start, 0
        self._path, self._state = Path(path), search.state
        self._due = time.perf_counter() + INTERVAL
        self._rows: dict[str, Any] = {
            "problem": type(spec.problem).__name__,
            "goal": spec.goal.name + " with mems" * spec.mems,
            "parameters": fingerprint(spec.problem),
            "prefix": fingerprint(search.whole.prefix),
            "code": fingerprint(spec.problem, type(spec.problem), source=True),
            "state": inventory(prepare(spec.problem)),
        }
        self._saved: object = None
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

    def mark(self, position: Position) -> None:
        """Make this the position to save. The search's state must be free, for a replay of the best solution."""
        self.position = position
        self._marked = tuple(self._encoded(part) for part in (position.statistics, *position.rest))

    def save(self, given: int) -> None:
        began = time.perf_counter()
        self._write(given)
        now = time.perf_counter()
        self._due = now + min(max(INTERVAL, 100 * (now - began)), 4 * INTERVAL)

    def close(self, given: int) -> None:
        """Save for the last time, and let go of the file."""
        with contextlib.closing(self._database):
            self._write(given)

    def _encoded(self, part: Piece | Statistics) -> tuple[Any, ...]:
        if isinstance(part, Piece):
            return "piece", *part
        best = encode_best(self._state, part.best)
        return "sums", best, part.levels, part.solutions, part.tests, part.native_nodes, part.mems

    def _decoded(self, kind: str, *fields: Any) -> Any:
        if kind == "piece":
            return Piece(*fields)
        best, levels, solutions, tests, native_nodes, mems = fields
        return Statistics(
            levels, solutions, tests, decode_best(self._state, best and SolutionRef(*best)), native_nodes, mems
        )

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
        self.mark(self.position)
        self._write(0)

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
            if self._rows[name] != rows.get(name):
                shown = f" ({rows.get(name)!r})" if name in ("problem", "goal") else ""
                raise CheckpointError(f"{self._path} is the checkpoint of {difference}{shown}; name another file")
        statistics, *rest = (self._decoded(*part) for part in rows["position"])
        self.position, self.given, self._marked = Position(statistics, tuple(rest)), rows["given"], rows["position"]
        self._saved = self._marked, self.given

    def _write(self, given: int) -> None:
        if self._saved == (self._marked, given):
            return
        self._rows.update(position=self._marked, given=given)
        texts = {name: encode(value) for name, value in self._rows.items()}
        with self._explaining("written"), self._database:
            if not self._database.in_transaction:
                self._database.execute("BEGIN")
            rows = [*texts.items(), ("checksum", _checksum(texts))]
            self._database.executemany("INSERT OR REPLACE INTO search VALUES (?, ?)", rows)
        self._saved = self._marked, given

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
