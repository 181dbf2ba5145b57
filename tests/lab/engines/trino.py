"""Trino and Presto: one-node servers with the connectors of Hive and Iceberg, asked over their HTTP protocol."""

import base64
import json
import re
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab.cells import Cell, Rows, canonical_rows, text_of
from lab.column_types import ColumnType, parse_type
from lab.engines.base import STATEMENT_TIMEOUT, failure
from lab.engines.s3 import trino_s3_settings
from lab.errors import LabError, StatementError
from lab.install import DISTRIBUTIONS, conda_prefix, distribution
from lab.jvm import ZONE, Jvm, write_properties
from lab.processes import LOOPBACK, background, free_port, wait_until
from lab.servers.metastore import Metastore

ANNOUNCEMENT_TIMEOUT = 60
WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Flavour:
    product: str
    connector: str
    # By file format: the switch, and the value that is not its default.
    flipped: Mapping[str, tuple[str, str]]


_NAMED_ORC = {"orc": ("hive.orc.use-column-names", "true")}
FLAVOURS = {
    "trino-434": Flavour("Trino", "hive", _NAMED_ORC | {"parquet": ("hive.parquet.use-column-names", "false")}),
    "trino-476": Flavour("Trino", "hive", _NAMED_ORC | {"parquet": ("hive.parquet.use-column-names", "false")}),
    "presto-0.284": Flavour(
        "Presto", "hive-hadoop2", _NAMED_ORC | {"parquet": ("hive.parquet.use-column-names", "true")}
    ),
}


@dataclass(frozen=True)
class Trino:
    """Not every switch is a session property, so each has a catalog of its own, which `settings` selects."""

    url: str
    product: str

    def execute(self, statement: str, settings: Mapping[str, str]) -> Rows:
        # A new server answers some seconds before its scheduler learns of its own node.
        deadline = time.monotonic() + ANNOUNCEMENT_TIMEOUT
        while True:
            try:
                return self._query(statement, settings)
            except LabError as fault:
                if not str(fault).startswith("NO_NODES_AVAILABLE") or time.monotonic() > deadline:
                    raise
                time.sleep(1)

    def _query(self, statement: str, settings: Mapping[str, str]) -> Rows:
        session = {"User": "lab", "Catalog": _catalog(settings), "Schema": "default", "Time-Zone": ZONE}
        headers = {f"X-{self.product}-{key}": value for key, value in session.items()}
        deadline = time.monotonic() + STATEMENT_TIMEOUT
        page = _request(f"{self.url}/v1/statement", headers, statement.encode())
        columns, data = page.get("columns", []), page.get("data", [])
        while "nextUri" in page:
            if time.monotonic() > deadline:
                raise LabError(f"no answer in {STATEMENT_TIMEOUT} s")
            page = _request(page["nextUri"], headers)
            columns = page.get("columns", columns)
            data += page.get("data", [])
        if "error" in page:
            raise failure(_causes(page["error"]))
        types = [parse_type(column["type"]) for column in columns]
        rows = [[_cell(*pair) for pair in zip(row, types, strict=True)] for row in data]
        return canonical_rows([column["name"] for column in columns], types, rows)

    def is_ready(self) -> bool:
        try:
            if _request(f"{self.url}/v1/info", {})["starting"]:
                return False
            self.execute("SHOW SCHEMAS", {})
        except (LabError, StatementError):
            return False
        return True


@contextmanager
def trino(name: str, home: Path, metastore: Metastore) -> Iterator[Trino]:
    with trino_on(name, home, {"hive.metastore.uri": metastore.uri, **trino_s3_settings(metastore.s3)}) as engine:
        yield engine


@contextmanager
def trino_on(
    name: str,
    home: Path,
    connection: Mapping[str, str],
    switches: Sequence[tuple[str, str]] = (),
    *,
    with_iceberg: bool = False,
) -> Iterator[Trino]:
    """`connection` leads to a metastore and a store. Each of the `switches` gets a catalog too."""
    flavour, port, log = FLAVOURS[name], free_port(), home / "engine.log"
    is_from_maven = name in DISTRIBUTIONS
    installed = distribution(name) if is_from_maven else conda_prefix(name) / f"opt/{flavour.product.lower()}-server"
    engine = Trino(f"http://{LOOPBACK}:{port}", flavour.product)
    node = {
        "node.environment": "lab",
        "node.bind-ip": LOOPBACK,
        "node.internal-address": LOOPBACK,
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": engine.url,
        "plugin.dir": home / "plugin",
        "task.concurrency": 1,
        "query.max-history": 10,
        "query.min-expire-age": "10s",
    }
    jvm, main = Jvm(name, [installed / "lib/*"]), "io.trino.server.TrinoServer"
    if flavour.product == "Presto":
        jvm, main = jvm.with_sources(name, "LoopbackPresto"), "LoopbackPresto"
        node["discovery-server.enabled"] = "true"
    write_properties(home / "etc/config.properties", node)
    connection = {**connection, **({"fs.hadoop.enabled": "true"} if is_from_maven else {})}
    catalog = {
        "connector.name": flavour.connector,
        # The default is one folder for every user of the machine, which only its first user can write.
        "hive.temporary-staging-directory-path": home / "tmp/staging",
        **connection,
    }
    for settings in {}, *({key: value} for key, value in (*flavour.flipped.values(), *switches)):
        write_properties(home / f"etc/catalog/{_catalog(settings)}.properties", {**catalog, **settings})
    plugin = home / "plugin/hive"
    plugin.parent.mkdir()
    plugin.symlink_to(installed / "plugin" / flavour.connector)
    if with_iceberg:
        plugin.with_name("iceberg").symlink_to(installed / "plugin/iceberg")
        retention = f"iceberg.expire{'-' if is_from_maven else '_'}snapshots.min-retention"
        iceberg = {"connector.name": "iceberg", retention: "0s", **connection}
        write_properties(home / "etc/catalog/iceberg.properties", iceberg)
    options = [f"-Dconfig={home / 'etc/config.properties'}", "-Djdk.attach.allowAttachSelf=true"]
    if is_from_maven:
        options += ["--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"]
    with background(jvm.command(home, main, options=options), log) as process:
        wait_until(engine.is_ready, process, log)
        yield engine


def _catalog(settings: Mapping[str, str]) -> str:
    return re.sub(r"\W", "_", "_".join(f"{key}_{value}" for key, value in settings.items())) or "hive"


def _request(url: str, headers: dict[str, str], body: bytes | None = None) -> Any:
    try:
        with WITHOUT_PROXY.open(urllib.request.Request(url, body, headers), timeout=STATEMENT_TIMEOUT) as response:
            return _parsed(text_of(response.read()))
    except OSError as error:
        raise LabError(f"{url}: {error}") from error


def _parsed(text: str) -> Any:
    """JSON whose numbers stay as the engine spelt them."""
    return json.loads(text, parse_int=str, parse_float=str)


def _causes(error: Any) -> list[str]:
    causes, info = [], error.get("failureInfo")
    while info:
        causes.append(f"{error['errorName']}: {info['type'].rpartition('.')[2]}: {info.get('message', '')}")
        info = info.get("cause")
    return causes or [f"{error['errorName']}: {error['message']}"]


def _cell(value: Any, column_type: ColumnType) -> Cell:
    if value is None:
        return None
    children = column_type.children
    if children and isinstance(value, str):  # Presto sends a nested value as JSON within JSON.
        value = _parsed(value)
    match column_type.kind:
        case "array":
            return [_cell(item, children[0].type) for item in value]
        case "map":
            return {key: _cell(item, children[1].type) for key, item in value.items()}
        case "row":
            return {field.name: _cell(item, field.type) for field, item in zip(children, value, strict=True)}
        case "varbinary":
            return text_of(base64.b64decode(value))
        case "boolean":
            return str(value).lower()
    return str(value)
