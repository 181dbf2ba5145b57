"""Small tables over files that no engine wrote: as exports, log shippers and dataframe libraries leave them."""

import io
import json
from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from lab.cases import DATABASE, FORMATS, Case, Step

COLUMNS = "(id INT, name STRING)"
TIMED = "(id INT, seen TIMESTAMP)"
LAZY = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
HCATALOG = "org.apache.hive.hcatalog.data.JsonSerDe"
OPENX = "org.openx.data.jsonserde.JsonSerDe"
REGEX = "org.apache.hadoop.hive.serde2.RegexSerDe"
MULTI = "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe"
# The engines whose class path, in the lab, lacks the serde.
LACKING = {
    OPENX: ["hive-1.2", "hive-2.3", "hive-4.0", "spark-2.4", "spark-3.5", "spark-4.1", "presto-0.284"],
    MULTI: ["hive-4.0", "trino-434", "presto-0.284"],
}
TIMES = {
    "plain": "2024-03-01 08:15:00",
    "t": "2024-03-01T08:15:00",
    "t_millis": "2024-03-01T08:15:00.125",
    "z": "2024-03-01T08:15:00Z",
    "z_millis": "2024-03-01T08:15:00.125Z",
    "zero_offset": "2024-03-01T08:15:00.000+00:00",
    "offset": "2024-03-01T08:15:00+08:00",
    "space_offset": "2024-03-01 08:15:00+08:00",
    "short_offset": "2024-03-01 08:15:00+08",
    "utc": "2024-03-01 08:15:00 UTC",
    "minutes": "2024-03-01 08:15",
    "day": "2024-03-01",
    "slashes": "2024/03/01 08:15:00",
    "epoch": "1709280900000",
}
PATTERNS = {
    "t": "yyyy-MM-dd'T'HH:mm:ss",
    "z_millis": "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'",
    "two": "yyyy/MM/dd HH:mm:ss,yyyy-MM-dd'T'HH:mm:ss'Z'",
    "epoch": "millis",
}
A, B = '{"id":1,"name":"lamp"}', '{"id":2,"name":"desk"}'
JSON_FILES = {
    "clean": f"{A}\n{B}\n",
    "indented": '{\n  "id": 1,\n  "name": "lamp"\n}\n',
    "joined": f"{A}{B}",
    "commas": f"{A},\n{B},\n",
    "array": f"[{A},{B}]\n",
    "array_of_lines": f"[\n{A},\n{B}\n]\n",
    "blank_line": f"{A}\n\n{B}\n",
    "cut_line": f'{A}\n{{"id":2,"na\n',
    "words": f"{A}\nservice restarted\n",
    "nan": f'{A}\n{{"id":2,"name":NaN}}\n',
    "object_as_string": '{"id":1,"name":{"a":"b"}}\n',
    "array_as_string": '{"id":1,"name":["a",1]}\n',
    "string_as_int": '{"id":"1","name":7}\n',
    "word_as_int": '{"id":"one","name":true}\n',
    "empty_as_int": '{"id":"","name":"lamp"}\n',
    "fraction_as_int": '{"id":1.9,"name":1.50}\n',
    "overflow": '{"id":5000000001,"name":"lamp"}\n',
    "key_case": '{"ID":1,"Name":"lamp"}\n',
}
MOMENT = datetime(2024, 3, 1, 8, 15, 0, 125000)
NUMBER_TYPES = ["TINYINT", "SMALLINT", "INT", "BIGINT", "DOUBLE", "DECIMAL(20,0)", "STRING"]
# By name: the values, and the types to declare them as.
PARQUET_COLUMNS = {
    **{f"uint{bits}": (pa.array([7, 2**bits - 1], f"uint{bits}"), NUMBER_TYPES) for bits in (8, 16, 32, 64)},
    **{f"small_uint{bits}": (pa.array([7, 100], f"uint{bits}"), NUMBER_TYPES[2:4]) for bits in (32, 64)},
    **{
        unit: (pa.array([MOMENT], pa.timestamp(unit)), ["TIMESTAMP", "BIGINT", "STRING"]) for unit in ("ms", "us", "ns")
    },
    **{
        f"{unit}_utc": (pa.array([MOMENT.replace(tzinfo=UTC)], pa.timestamp(unit, "UTC")), ["TIMESTAMP"])
        for unit in ("ms", "us", "ns")
    },
    "nulls": (pa.nulls(2), ["BOOLEAN", *NUMBER_TYPES, "DECIMAL(9,2)", "DATE", "TIMESTAMP", "ARRAY<STRING>"]),
    "string": (pa.array(["7", "abc"]), ["INT", "DOUBLE", "DECIMAL(10,2)", "DATE"]),
    "date": (pa.array([date(2024, 5, 20)]), ["INT", "BIGINT", "STRING", "TIMESTAMP"]),
    "int": (pa.array([7], "int32"), ["BIGINT", "DOUBLE", "DATE", "STRING"]),
    "decimal": (pa.array([Decimal("7.25")], pa.decimal128(9, 2)), ["DECIMAL(9,2)", "DOUBLE", "STRING"]),
}


def ingested_cases() -> Iterator[Case]:
    for generator in (_delimited, _times, _json, _regex, _parquet, _serde_pairs):
        yield from generator()


def _text(name: str, columns: str, serde: str, properties: dict[str, str], content: str | bytes) -> Case:
    def quoted(text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    pairs = ", ".join(f"{quoted(key)}={quoted(value)}" for key, value in properties.items())
    layout = f"ROW FORMAT SERDE '{LAZY if serde == OPENX else serde}'" + (
        f" WITH SERDEPROPERTIES ({pairs})" if pairs else ""
    )
    traits = {"lacking_serde": LACKING[serde]} if serde in LACKING else {}
    case = _case(name, "text", f"{columns} {layout}", content.encode() if isinstance(content, str) else content, traits)
    if serde == OPENX:  # The Hive that makes tables cannot load it.
        case.steps.append(Step(DATABASE, f"UPDATE SERDES SET SLIB = '{serde}' ORDER BY SERDE_ID DESC LIMIT 1"))
    return case


def _case(table: str, file_format: str, definition: str, content: bytes, traits: dict[str, list[str]]) -> Case:
    create = Step("hive-2.3", f"CREATE TABLE {table} {definition}")
    story = table.replace(".", ": ").replace("_", " ")
    return Case(table, story, file_format, "none", [create], [], traits, {"part-0": content})


def _delimited() -> Iterator[Case]:
    commas, chinese = {"field.delim": ","}, "1,书桌\n2,台灯\n"
    for declared in ("", "GBK", "ISO-8859-1"):
        for real in ("utf8", "gbk"):
            properties = commas | ({"serialization.encoding": declared} if declared else {})
            name = f"delimited.{real}_as_{declared.lower().replace('-', '_') or 'default'}"
            yield _text(name, COLUMNS, LAZY, properties, chinese.encode(real))
    for real in ("utf8", "latin1"):
        yield _text(f"delimited.thorn_in_{real}", COLUMNS, LAZY, {"field.delim": "þ"}, "1þlamp\n".encode(real))
    for name, delimiter in {"bars": "||", "mixed": "|+|"}.items():
        lines = "".join(delimiter.join(row) + "\n" for row in (["1", "lamp", "7"], ["2", "a|b", r"\N"], ["3", "", "9"]))
        for label, serde in {"lazy": LAZY, "multi": MULTI}.items():
            yield _text(
                f"delimited.{name}_{label}", "(id INT, name STRING, n INT)", serde, {"field.delim": delimiter}, lines
            )
    yield _text("delimited.quoted", COLUMNS, LAZY, commas, '"1","lamp"\n"2","a,b"\n')
    opencsv = "org.apache.hadoop.hive.serde2.OpenCSVSerde"
    yield _text("delimited.csv_line_break", "(id STRING, name STRING)", opencsv, {}, '1,"a\nb"\n2,c\n')
    yield _text("delimited.csv_blank_line", "(id STRING, name STRING)", opencsv, {}, "1,a\n\n2,c\n")
    gbk = {"serialization.encoding": "GBK"}
    yield _text("delimited.csv_gbk", "(id STRING, name STRING)", opencsv, gbk, chinese.encode("gbk"))


def _times() -> Iterator[Case]:
    def lines(*names: str) -> str:
        return "".join(f"{number}\x01{TIMES[name]}\n" for number, name in enumerate(names))

    for name, time in TIMES.items():
        yield _text(f"times.text_{name}", TIMED, LAZY, {}, lines(name))
        record = json.dumps({"id": 1, "seen": int(time) if name == "epoch" else time}) + "\n"
        yield _text(f"times.hcatalog_{name}", TIMED, HCATALOG, {}, record)
        yield _text(f"times.openx_{name}", TIMED, OPENX, {}, record)
    yield _text("times.as_dates", "(id INT, seen DATE)", LAZY, {}, lines(*TIMES))
    for name, pattern in PATTERNS.items():
        yield _text(f"times.pattern_{name}", TIMED, LAZY, {"timestamp.formats": pattern}, lines(*TIMES))
    for name in ("t", "plain"):
        record = json.dumps({"id": 1, "seen": TIMES[name]}) + "\n"
        yield _text(f"times.hcatalog_pattern_{name}", TIMED, HCATALOG, {"timestamp.formats": PATTERNS["t"]}, record)


def _json() -> Iterator[Case]:
    for label, serde in {"hcatalog": HCATALOG, "openx": OPENX}.items():
        for name, content in JSON_FILES.items():
            yield _text(f"json_lines.{label}_{name}", COLUMNS, serde, {}, content)
        yield _text(f"json_lines.{label}_gbk", COLUMNS, serde, {}, '{"id":1,"name":"书桌"}\n'.encode("gbk"))
    for name in ("indented", "cut_line", "words", "blank_line"):
        yield _text(f"json_lines.forgiving_{name}", COLUMNS, OPENX, {"ignore.malformed.json": "true"}, JSON_FILES[name])
    yield _text("json_lines.mapped", COLUMNS, OPENX, {"mapping.name": "Item-Name"}, '{"id":1,"Item-Name":"lamp"}\n')
    columns = "(a BOOLEAN, b DOUBLE, c DECIMAL(9,2), d DATE, e ARRAY<INT>, f MAP<STRING,STRING>, g STRUCT<x:BIGINT>)"
    record = '{"a":true,"b":1.5,"c":7.25,"d":"2024-03-01","e":[1,2],"f":{"Key":"v"},"g":{"X":5}}\n'
    yield _text("json_lines.openx_types", columns, OPENX, {}, record)


def _regex() -> Iterator[Case]:
    words = {"input.regex": r"(\S+) (\S+)"}
    yield _text("regex.some_match", COLUMNS, REGEX, words, "1 lamp\n2 desk top\n\nx \\N\n7.9 rug\n")
    yield _text("regex.few_groups", COLUMNS, REGEX, {"input.regex": r"(\S+) .*"}, "1 lamp\n")
    yield _text("regex.many_groups", COLUMNS, REGEX, {"input.regex": r"(\S+) ((l)\S+)"}, "1 lamp\n")
    yield _text("regex.optional_group", COLUMNS, REGEX, {"input.regex": r"(\d+)(?: (\S+))?"}, "1 lamp\n2\n")
    caseless = {"input.regex": r"(\d+) ([a-z]+)", "input.regex.case.insensitive": "true"}
    yield _text("regex.caseless", COLUMNS, REGEX, caseless, "1 LAMP\n")
    columns = "(a BOOLEAN, b DOUBLE, c DECIMAL(9,2), d DATE, e TIMESTAMP, f BIGINT)"
    lines = "true|1.5|7.25|2024-03-01|2024-03-01 08:15:00|9\nfalse|-|-|-|-|-\n"
    yield _text("regex.types", columns, REGEX, {"input.regex": r"\|".join(["(.*)"] * 6)}, lines)


def _parquet_file(names: list[str], columns: list[pa.Array], **options: bool) -> bytes:
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns, names), buffer, **options)
    return buffer.getvalue()


def _parquet() -> Iterator[Case]:
    as_run: dict[str, list[str]] = {"as_run": []}
    for name, (values, types) in PARQUET_COLUMNS.items():
        content = _parquet_file(["id", "v"], [pa.array(range(len(values)), "int32"), values])
        for declared in types:
            table = f"arrow.{name}_as_{''.join(filter(str.isalnum, declared.lower()))}"
            yield _case(table, "parquet", f"(id INT, v {declared}) {FORMATS['parquet']}", content, as_run)
    content = _parquet_file(["seen"], [pa.array([MOMENT])], use_deprecated_int96_timestamps=True)
    yield _case("arrow.int96", "parquet", f"(seen TIMESTAMP) {FORMATS['parquet']}", content, as_run)
    for name, names in {
        "spaces": ["Id", "Item Name"],
        "twins": ["id", "NAME", "name"],
        "twins_upper_last": ["id", "name", "NAME"],
    }.items():
        content = _parquet_file(names, [pa.array([1], "int32"), *(pa.array([each]) for each in names[1:])])
        yield _case(f"arrow.names_{name}", "parquet", f"{COLUMNS} {FORMATS['parquet']}", content, as_run)


def _serde_pairs() -> Iterator[Case]:
    io_package = "org.apache.hadoop.hive.ql.io."
    parquet = _parquet_file(["id", "name"], [pa.array([1], "int32"), pa.array(["lamp"])])
    formats = {
        "parquet": (f"{io_package}parquet.MapredParquetInputFormat", f"{io_package}parquet.MapredParquetOutputFormat"),
        "text": ("org.apache.hadoop.mapred.TextInputFormat", f"{io_package}HiveIgnoreKeyTextOutputFormat"),
    }
    for name, serde in {"parquet": LAZY, "text": f"{io_package}parquet.serde.ParquetHiveSerDe"}.items():
        layout = "ROW FORMAT SERDE '{}' STORED AS INPUTFORMAT '{}' OUTPUTFORMAT '{}'".format(serde, *formats[name])
        yield _case(f"serdes.parquet_under_{name}_input", name, f"{COLUMNS} {layout}", parquet, {})
    twice = _case("serdes.key_twice", "parquet", f"{COLUMNS} PARTITIONED BY (k STRING) {FORMATS['parquet']}", b"", {})
    twice.steps.append(Step(DATABASE, "UPDATE PARTITION_KEYS SET PKEY_NAME = 'name' WHERE PKEY_NAME = 'k'"))
    yield twice
