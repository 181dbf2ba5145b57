"""What a running database server offers, whatever its kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

READER = "reader"
CLIENT_TIMEOUT = 300
Value = int | float | bytes | None


@dataclass(frozen=True)
class Column:
    name: str
    type: str


@dataclass(frozen=True)
class Rows:
    """Rows for one table. Text is given as its bytes."""

    table: str
    columns: Sequence[Column]
    values: Iterable[Sequence[Value]]


@dataclass(frozen=True)
class Database(ABC):
    """The account `reader` has `password`, and may SELECT from every database. The administrator has no password."""

    kind: str
    port: int
    stop: Callable[[], None]
    password: str = "reader-secret"

    @abstractmethod
    def execute(self, sql: str, database: str | None = None) -> str:
        """Runs statements as administrator. Returns a line per row, with tabs between the cells."""

    @abstractmethod
    def dump(self, database: str, *options: str) -> bytes:
        """The output of the server's own dump program."""

    @abstractmethod
    def url(self, database: str) -> str:
        """Names `reader`, without the password."""

    @abstractmethod
    def jdbc_url(self, database: str) -> str:
        """Names no account."""

    @abstractmethod
    def create(self, database: str) -> None:
        """Makes an empty database, in the encoding that metastores have on this kind of server."""

    @abstractmethod
    def replace_rows(self, database: str, tables: Iterable[Rows]) -> None:
        """Loads in bulk, without checking foreign keys. A value that does not fit its column is an error."""

    @abstractmethod
    def _schema(self) -> str:
        """SQL for the schema that holds the current database's tables."""

    def columns(self, database: str) -> dict[str, list[Column]]:
        query = (
            "SELECT table_name, column_name, data_type FROM information_schema.columns "
            f"WHERE table_schema = {self._schema()} ORDER BY ordinal_position"
        )
        tables: dict[str, list[Column]] = {}
        for line in self.execute(query, database).splitlines():
            table, name, type_name = line.split("\t")
            tables.setdefault(table, []).append(Column(name, type_name))
        return tables
