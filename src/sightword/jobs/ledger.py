"""The record beside an output: an SQLite file, so that memory does not grow with the job.

`results` has what the translator gave, saved after each chunk. `written` has the output as it was last published,
and corrections whose rows have gone since. During a run, `standing` is the output as it was found and `fresh` the
one being written.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

from sightword.errors import UserError
from sightword.jobs.records import Outcome
from sightword.runtime.progress import log
from sightword.runtime.storage import check_format

FORMAT = 2
WITHDRAWN = "(withdrawn)"
ENTRY_TABLE = """
    CREATE {kind} TABLE IF NOT EXISTS {name} (target, source, key, picture, nth, text, author, is_shown, approval);
    CREATE INDEX IF NOT EXISTS {name}_by_key ON {name} (target, key, source, nth);
    CREATE INDEX IF NOT EXISTS {name}_by_text ON {name} (target, source, picture, author);
    CREATE INDEX IF NOT EXISTS {name}_by_author ON {name} (target, key, author);
"""
STORED_TABLES = f"""
    CREATE TABLE IF NOT EXISTS facts (name PRIMARY KEY, value);
    CREATE TABLE IF NOT EXISTS results (basis PRIMARY KEY, outcome, made, used);
    {ENTRY_TABLE.format(kind="", name="written")}
    PRAGMA user_version = {FORMAT};
"""


class Author(IntEnum):
    MACHINE = 0
    UNKNOWN = 1
    PERSON = 2


class Entry(NamedTuple):
    """A translation in an output. `nth` tells apart those that are otherwise alike.

    `approval` is the state that a person gave it, or `WITHDRAWN` if they have marked it for review again.
    """

    target: str
    source: str
    key: str
    picture: str
    nth: int = 0
    text: str = ""
    author: int = Author.MACHINE
    is_shown: bool = True
    approval: str = ""


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self._run = (self.fact("runs") or 0) + 1
        self.set_facts(runs=self._run)
        self.recalled = 0

    def sql(self, statement: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        self._cursors.add(cursor := self._connection.execute(statement, values))
        return cursor

    def close(self) -> None:
        """A cursor that an error has left half read would keep the file locked."""
        for cursor in self._cursors:
            cursor.close()

    def fact(self, name: str) -> Any:
        return next(self.sql("SELECT value FROM facts WHERE name = ?", [name]), [None])[0]

    def set_facts(self, **facts: Any) -> None:
        self._connection.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())

    def recall(self, basis: str) -> Outcome | None:
        for outcome, made in self.sql("SELECT outcome, made FROM results WHERE basis = ?", [basis]).fetchall():
            self.sql("UPDATE results SET used = ? WHERE basis = ?", [self._run, basis])
            self.recalled += made < self._run
            return Outcome(*json.loads(outcome))
        return None

    def save(self, basis: str, outcome: Outcome) -> None:
        self.sql("REPLACE INTO results VALUES (?, ?, ?, ?)", [basis, json.dumps(outcome), self._run, self._run])

    def forget_unused_results(self) -> None:
        self.sql("DELETE FROM results WHERE used < ?", [self._run])

    def commit(self) -> None:
        self._connection.commit()

    def entries(self, table: str, condition: str = "1", *values: Any) -> Iterator[Entry]:
        return map(Entry._make, self.sql(f"SELECT * FROM {table} WHERE {condition}", values))

    def add(self, table: str, entry: Entry) -> tuple[int, Entry]:
        """Its row's number, and the entry numbered among its likes."""
        likes = f"SELECT max(nth) FROM {table} WHERE target = ? AND source = ? AND key = ?"
        entry = entry._replace(nth=(next(self.sql(likes, entry[:3]))[0] or 0) + 1)
        return self.sql(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", entry).lastrowid or 0, entry

    def counterpart(self, table: str, entry: Entry) -> Entry | None:
        """The same row, else one with the same text and picture, a corrected one first."""
        same = self.entries(table, "target = ? AND source = ? AND key = ? AND nth = ?", *entry[:3], entry.nth)
        if (found := next(same, None)) or not entry.source.strip():
            return found
        alike = "target = ? AND source = ? AND picture = ? ORDER BY author DESC LIMIT 1"
        return next(self.entries(table, alike, entry.target, entry.source, entry.picture), None)


@contextmanager
def open_ledger(path: Path) -> Iterator[Ledger]:
    try:
        try:
            connection = _connect(path)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
            log.warning("The record %s is damaged, and is begun again.", path)
            path.unlink()
            connection = _connect(path)
        with closing(connection):
            for name in ("standing", "fresh"):
                connection.executescript(ENTRY_TABLE.format(kind="TEMP", name=name))
            with closing(Ledger(connection)) as ledger:
                yield ledger
    except sqlite3.DatabaseError as error:
        raise UserError(f"Cannot keep the record {path}: {error}. The output is as it was.") from error


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path)
    try:
        version = next(connection.execute("PRAGMA user_version"))[0] or FORMAT
        check_format(version, FORMAT, path, oldest=1)
        if (state := next(connection.execute("PRAGMA quick_check"))[0]) != "ok":
            raise sqlite3.DatabaseError(state)
        upgrade = "ALTER TABLE written ADD COLUMN approval DEFAULT '';" * (version == 1)
        connection.executescript(f"BEGIN; {upgrade} {STORED_TABLES} COMMIT;")
    except BaseException:
        connection.close()
        raise
    return connection
