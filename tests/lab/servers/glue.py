"""Stands before moto, and adds what Glue has and moto lacks: pages, segments, limits, the check and the times of
versions, column statistics, functions, and the faults that a test picks."""

import json
import re
import threading
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from lab.processes import LOOPBACK
from lab.servers.moto import ACCOUNT, Json, Moto

PAGES = {
    "GetDatabases": ("DatabaseList", 100),
    "GetTables": ("TableList", 100),
    "GetTableVersions": ("TableVersions", 100),
    "GetPartitions": ("Partitions", 1000),
}
BATCHES = {
    "BatchCreatePartition": ("PartitionInputList", 100),
    "BatchUpdatePartition": ("Entries", 100),
    "BatchDeletePartition": ("PartitionsToDelete", 25),
    "BatchGetPartition": ("PartitionsToGet", 1000),
}
TABLE_INPUT = {
    *("Name", "Description", "Owner", "LastAccessTime", "LastAnalyzedTime", "Retention", "StorageDescriptor"),
    *(
        "PartitionKeys",
        "ViewOriginalText",
        "ViewExpandedText",
        "TableType",
        "Parameters",
        "TargetTable",
        "ViewDefinition",
    ),
}
PARTITION_INPUT = {"Values", "LastAccessTime", "StorageDescriptor", "Parameters", "LastAnalyzedTime"}
THROTTLED = "ThrottlingException"
MUTE, DROP = "do it, and close the connection", "close the connection"


class RefusalError(Exception):
    """Its argument is the type of Glue's error."""


def values_of(entry: Json) -> list[str]:
    return list(entry.get("PartitionValueList") or entry["Values"])


class Glue(ThreadingHTTPServer):
    """`rule` is shown each call, and returns the type of an error, MUTE, DROP or None. `entry_rule` is shown each entry
    of a batch, and returns its error or None."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, moto: Moto) -> None:
        super().__init__((LOOPBACK, 0), Handler)
        self.moto, self.port, self.lock = moto, self.server_address[1], threading.RLock()
        self.reset()

    def reset(self) -> None:
        self.moto.reset()
        self.rule: Callable[[str, Json], str | None] = lambda operation, request: None
        self.entry_rule: Callable[[str, list[str]], str | None] = lambda operation, values: None
        self.calls: Counter[str] = Counter()
        self.page_size = 1000
        self.statistics: dict[tuple[str, ...], dict[str, Json]] = defaultdict(dict)
        self.functions: dict[str, list[Json]] = defaultdict(list)
        self.version_times: dict[tuple[str, str, str], float] = {}
        self._lists: dict[str, list[Json]] = {}

    def answer(self, operation: str, request: Json, region: str) -> Json:
        with self.lock:
            if "ColumnStatistics" in operation:
                return self._of_statistics(operation, request)
            if operation == "GetUserDefinedFunctions":
                return {"UserDefinedFunctions": self.functions[request["DatabaseName"]]}
            if operation in PAGES:
                return self._page(operation, request, region)
            if operation in BATCHES:
                return self._batch(operation, request, region)
            if "TableInput" in request:
                self._check_table(operation, request, region)
            return self._ask(operation, request, region)

    def _ask(self, operation: str, request: Json, region: str) -> Json:
        if "Get" not in operation:
            self._lists.clear()
        status, reply = self.moto.try_glue(operation, request, region)
        if status != HTTPStatus.OK:
            raise RefusalError(reply.get("__type", "UnknownOperationException"))
        return reply

    def _check_table(self, operation: str, request: Json, region: str) -> None:
        if not request["TableInput"].keys() <= TABLE_INPUT:
            raise RefusalError("InvalidInputException")
        if operation == "UpdateTable":
            name = request["TableInput"]["Name"]
            version = self._ask("GetTable", request | {"Name": name}, region)["Table"]["VersionId"]
            if request.get("VersionId", version) != version:
                raise RefusalError("ConcurrentModificationException")
            self.version_times[request["DatabaseName"], name, str(int(version) + 1)] = time.time()

    def _page(self, operation: str, request: Json, region: str) -> Json:
        member, most = PAGES[operation]
        segment = request.get("Segment", {"SegmentNumber": 0, "TotalSegments": 1})
        if request.get("MaxResults", most) > most or not 0 <= segment["SegmentNumber"] < segment["TotalSegments"] <= 10:
            raise RefusalError("InvalidInputException")
        whole = {key: request[key] for key in request.keys() - {"Segment", "NextToken", "MaxResults"} if request[key]}
        key = json.dumps([operation, region, whole], sort_keys=True)
        if key not in self._lists or not ("NextToken" in request or "Segment" in request):
            self._lists = {each: kept for each, kept in self._lists.items() if not each.startswith(key)}
            self._lists[key] = self._listed(operation, whole, region)
        part = f"{key}{segment}"
        if part not in self._lists:
            number, total = segment["SegmentNumber"], segment["TotalSegments"]
            self._lists[part] = [
                each for each in self._lists[key] if zlib.crc32(str(each.get("Values")).encode()) % total == number
            ]
        first = int(request.get("NextToken", 0))
        end = first + min(request.get("MaxResults", most), self.page_size)
        return {member: self._lists[part][first:end]} | (
            {"NextToken": str(end)} if end < len(self._lists[part]) else {}
        )

    def _listed(self, operation: str, request: Json, region: str) -> list[Json]:
        items: list[Json] = self._ask(operation, request, region)[PAGES[operation][0]]
        for each in items if request.get("ExcludeColumnSchema") else []:
            each.get("StorageDescriptor", {}).pop("Columns", None)
        for each in items if operation == "GetTableVersions" else []:
            known = self.version_times.get((request["DatabaseName"], request["TableName"], each["VersionId"]))
            each["Table"]["UpdateTime"] = known or each["Table"]["CreateTime"]
        return items[::-1] if operation == "GetTableVersions" else items

    def _batch(self, operation: str, request: Json, region: str) -> Json:
        member, most = BATCHES[operation]
        inputs = [each.get("PartitionInput", each) for each in request[member]]
        if len(inputs) > most or any(not each.keys() <= PARTITION_INPUT for each in inputs):
            raise RefusalError("InvalidInputException")
        judged = [(each, self.entry_rule(operation, values_of(each))) for each in request[member]]
        passed = [each for each, error in judged if error is None]
        reply = self._ask(operation, request | {member: passed}, region) if passed else {}
        if operation == "BatchGetPartition":
            return reply | {"UnprocessedKeys": [each for each, error in judged if error]}
        for each in passed if operation == "BatchDeletePartition" else []:
            self.statistics.pop((request["DatabaseName"], request["TableName"], *each["Values"]), None)
        name = "PartitionValueList" if operation == "BatchUpdatePartition" else "PartitionValues"
        failed = [{name: values_of(each), "ErrorDetail": {"ErrorCode": error}} for each, error in judged if error]
        return {"Errors": reply.get("Errors", []) + failed}

    def _of_statistics(self, operation: str, request: Json) -> Json:
        kept = self.statistics[request["DatabaseName"], request["TableName"], *request.get("PartitionValues", [])]
        if operation.startswith("Delete") and not kept.pop(request["ColumnName"], None):
            raise RefusalError("EntityNotFoundException")
        kept |= {each["ColumnName"]: each for each in request.get("ColumnStatisticsList", [])}
        asked = request.get("ColumnNames", [])
        absent = [
            {"ColumnName": name, "Error": {"ErrorCode": "EntityNotFoundException"}}
            for name in asked
            if name not in kept
        ]
        return {"ColumnStatisticsList": [kept[name] for name in asked if name in kept], "Errors": absent}

    def call(self, operation: str, **request: Any) -> Json:
        """As another client would, past the rules and the counts."""
        return self.answer(operation, request, "us-east-1")

    def contents(self, catalog: str = ACCOUNT) -> dict[tuple[str, ...], Any]:
        """All that an undo must restore, straight from moto."""
        found: dict[tuple[str, ...], Any] = {
            ("statistics", *key): dict(kept) for key, kept in self.statistics.items() if kept
        }
        stamps = ("UpdateTime", "VersionId", "CreationTime")
        for database in self.moto.glue("GetDatabases", CatalogId=catalog)["DatabaseList"]:
            about = {"CatalogId": catalog, "DatabaseName": database["Name"]}
            found[database["Name"],] = database
            for table in self.moto.glue("GetTables", **about)["TableList"]:
                partitions = (
                    self.moto.glue("GetPartitions", **about, TableName=table["Name"])["Partitions"]
                    if table.get("PartitionKeys")
                    else []
                )
                for each in table, *partitions:
                    # Glue does not tell an empty map from none.
                    kept = {key: value for key, value in each.items() if key not in stamps and value != {}}
                    found[database["Name"], table["Name"], *each.get("Values", [])] = kept
        return found


class Handler(BaseHTTPRequestHandler):
    server: Glue
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError, ValueError):  # Tests kill the client.
            super().handle()

    def do_POST(self) -> None:
        operation = self.headers["X-Amz-Target"].removeprefix("AWSGlue.")
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (region,) = re.findall(r"Credential=[^/]+/\d+/([^/]+)/glue/", self.headers["Authorization"])
        with self.server.lock:
            self.server.calls[operation] += 1
            fault = self.server.rule(operation, request)
        try:
            if fault not in (None, MUTE):
                raise RefusalError(fault)
            status, reply = 200, self.server.answer(operation, request, region)
        except RefusalError as refusal:
            status, reply = (
                500 if "Internal" in str(refusal) else 400,
                {"__type": str(refusal), "Message": f"{operation} is refused: {request}"},
            )
        if fault in (MUTE, DROP):
            # A library sends again when a kept connection closes with no byte of an answer.
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n")
            self.close_connection = True
            return
        body = json.dumps(reply).encode()
        head = f"HTTP/1.1 {status} Glue\r\nContent-Type: application/x-amz-json-1.1\r\nContent-Length: {len(body)}"
        self.wfile.write(f"{head}\r\n\r\n".encode() + body)


@contextmanager
def glue_before(moto: Moto) -> Iterator[Glue]:
    with Glue(moto) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
