"""Tables that are odd in one way each: in their directories, files, lines, codecs, partitions or buckets."""

import json
import shlex
from collections.abc import Iterator, Mapping

from lab.cases import FORMATS, SHELL, Case, Step, directory_of

HIVE, SPARK = "hive-2.3", "spark-3.5"
COLUMNS = "(id INT, name STRING)"
ROWS = "VALUES (1, 'lamp'), (2, 'desk')"
MAIN_FORMATS = ["parquet", "orc", "text", "avro", "sequencefile", "rcbinary"]
FIRST_FILE = '"$(ls -p | grep -v -e ^_ -e / | head -n 1)"'

# By name: a shell command run in the table's directory.
FILE_MISHAPS = {
    "directory_gone": 'rm -r "$PWD"',
    "empty_file": ": > 000009_0",
    "truncated_file": f"truncate -s -7 {FIRST_FILE} && rm -f .*.crc",
    "subdirectory": f"mkdir more && cp {FIRST_FILE} more/000000_0",
    "empty_subdirectory": "mkdir more",
    "hidden_subdirectory": f"mkdir _more && cp {FIRST_FILE} _more/000000_0",
    "hidden_files": f"cp {FIRST_FILE} _copy && cp {FIRST_FILE} .copy",
    "file_in_flight": f"cp {FIRST_FILE} 000009_0._COPYING_",
    "temporary_file": f"cp {FIRST_FILE} 000009_0.tmp",
}

COMMAS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
LAZY = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES"
# By name: the table's definition after its name, and its one file, as printf's format.
TEXT_FILES = {
    "crlf": (f"{COLUMNS} {COMMAS}", r"1,lamp\r\n2,desk\r\n"),
    "lone_cr": (f"{COLUMNS} {COMMAS}", r"1,lamp\r2,desk"),
    "byte_order_mark": (f"{COLUMNS} {COMMAS}", r"\357\273\2771,lamp\n2,desk\n"),
    "blank_line": (f"{COLUMNS} {COMMAS}", r"1,lamp\n\n2,desk\n"),
    "ragged": (f"{COLUMNS} {COMMAS}", r"1,lamp,red\n2\n3,\n"),
    "escapes": (rf"{COLUMNS} {COMMAS} ESCAPED BY '\\'", r"1,a\\,b\n2,c\\\\d\n3,\\N\n4,e\\qf\n"),
    "escaped_line_break": (rf"{COLUMNS} {COMMAS} ESCAPED BY '\\'", r"1,a\\nb\n"),
    "takes_rest": (f"{COLUMNS} {LAZY} ('field.delim'=',', 'serialization.last.column.takes.rest'='true')", r"1,a,b\n"),
    "empty_is_null": (f"{COLUMNS} {LAZY} ('field.delim'=',', 'serialization.null.format'='')", r"1,\n2,\\N\n"),
    "long_delimiter": (f"{COLUMNS} {LAZY} ('field.delim'='||')", r"1||lamp\n"),
    "two_header_lines": (f"{COLUMNS} {COMMAS} TBLPROPERTIES ('skip.header.line.count'='2')", r"a\nb\n1,lamp\n"),
    "footer_line": (f"{COLUMNS} {COMMAS} TBLPROPERTIES ('skip.footer.line.count'='1')", r"1,lamp\n2,desk\nend\n"),
    "fraction_zero": (f"(id INT, rate DECIMAL(2,2)) {COMMAS}", r"1,0.00\n2,0.25\n3,0\n"),
    "csv_quotes": (f"(id STRING, name STRING) {FORMATS['opencsv']}", r'1,"a,b"\n2,"c ""d"""\n3,"e\\"f"\n4,\n5\n'),
    "csv_typed": (f"{COLUMNS} {FORMATS['opencsv']}", r"1,lamp\nx,desk\n"),
    "json_other_keys": (f"{COLUMNS} {FORMATS['json']}", r'{"id":1,"more":"x","name":"lamp"}\n{"id":2}\n'),
    "json_key_case": (f"{COLUMNS} {FORMATS['json']}", r'{"ID":1,"Name":"lamp"}\n'),
    "json_number_as_string": (f"{COLUMNS} {FORMATS['json']}", r'{"id":1,"name":7}\n{"id":2,"name":1.50}\n'),
    "json_string_as_int": (f"{COLUMNS} {FORMATS['json']}", r'{"id":"1","name":"lamp"}\n'),
    "json_word_as_int": (f"{COLUMNS} {FORMATS['json']}", r'{"id":"one","name":"lamp"}\n'),
    "json_fraction_as_int": (f"{COLUMNS} {FORMATS['json']}", r'{"id":1.9,"name":"lamp"}\n'),
    "json_overflow": (f"{COLUMNS} {FORMATS['json']}", r'{"id":5000000001,"name":"lamp"}\n'),
    "json_wide_decimal": (f"(v DECIMAL(30,6)) {FORMATS['json']}", r'{"v":123456789012345678901.234567}\n{"v":"1.5"}\n'),
    "json_map": (f"(m MAP<STRING,INT>, id INT) {FORMATS['json']}", r'{"m":{"a":1,"b":2},"id":1}\n'),
    "json_map_of_smallint": (f"(m MAP<STRING,SMALLINT>, id INT) {FORMATS['json']}", r'{"m":{"a":1,"b":2},"id":1}\n'),
    "json_other_key_then_map": (f"(m MAP<STRING,INT>, id INT) {FORMATS['json']}", r'{"x":"y","m":{"a":1},"id":1}\n'),
}

AVRO_ID, AVRO_NAME = {"name": "id", "type": ["null", "int"]}, {"name": "name", "type": ["null", "string"]}
AVRO_SCHEMAS = {
    "default": [AVRO_ID, AVRO_NAME, {"name": "colour", "type": "string", "default": "red"}],
    "no_default": [AVRO_ID, AVRO_NAME, {"name": "colour", "type": "string"}],
    "alias": [AVRO_ID, {"name": "title", "type": ["null", "string"], "default": None, "aliases": ["name"]}],
    "reordered": [AVRO_NAME, AVRO_ID],
}

HADOOP_CODEC = "org.apache.hadoop.io.compress."


def edge_cases() -> Iterator[Case]:
    for generator in (_mishaps, _text_files, _avro_schemas, _partition_values, _buckets, _codecs, _old_days, _zeros):
        yield from generator()


def _case(table: str, file_format: str, *steps: Step) -> Case:
    story = table.replace(".", ": ").replace("_", " ")
    return Case(table, story, file_format, "none", list(steps), [])


def _in_directory(directory: str, command: str) -> Step:
    return Step(SHELL, f'cd "$WAREHOUSE"/{directory} && {command}')


def _loaded(table: str, layout: str, *, day: str = "", settings: Mapping[str, str] | None = None) -> list[Step]:
    keys, target = (" PARTITIONED BY (dt STRING)", f" PARTITION (dt='{day}')") if day else ("", "")
    creator = SPARK if layout.startswith("USING") else HIVE
    definition = f"{COLUMNS} {layout}{keys}" if creator == SPARK else f"{COLUMNS}{keys} {layout}"
    insert = f"INSERT INTO TABLE {table}{target} SELECT /*+ COALESCE(1) */ * FROM {ROWS}"
    return [Step(creator, f"CREATE TABLE {table} {definition}"), Step(SPARK, insert, settings or {})]


def _mishaps() -> Iterator[Case]:
    layouts = {name: FORMATS[name] for name in MAIN_FORMATS} | {"using_parquet": "USING parquet"}
    for name, layout in layouts.items():
        file_format = name.removeprefix("using_")
        for mishap, command in FILE_MISHAPS.items():
            table = f"files.{name}_{mishap}"
            yield _case(table, file_format, *_loaded(table, layout), _in_directory(directory_of(table), command))
        for mishap in ("directory_gone", "subdirectory", "empty_file"):
            table = f"files.{name}_partition_{mishap}"
            mishap_step = _in_directory(f"{directory_of(table)}/dt=1", FILE_MISHAPS[mishap])
            yield _case(table, file_format, *_loaded(table, layout, day="1"), mishap_step)
    for declared, real in (("parquet", "orc"), ("orc", "parquet"), ("orc", "text"), ("avro", "text")):
        table = f"files.{real}_file_in_{declared}_table"
        copy = f'cp "$WAREHOUSE"/{directory_of(f"files.{real}_hidden_files")}/_copy 000009_0'
        yield _case(table, declared, *_loaded(table, FORMATS[declared]), _in_directory(directory_of(table), copy))
    for old, new in (("text", "PARQUET"), ("parquet", "ORC"), ("parquet", "TEXTFILE")):
        table = f"files.{old}_partition_in_{new.lower()}_table"
        switch = Step(HIVE, f"ALTER TABLE {table} SET FILEFORMAT {new}")
        yield _case(table, old, *_loaded(table, FORMATS[old], day="1"), switch)
    for provider in ("csv", "json"):
        table = f"files.using_{provider}"
        yield _case(table, "text", *_loaded(table, f"USING {provider}"))


def _text_files() -> Iterator[Case]:
    for name, (definition, content) in TEXT_FILES.items():
        table = f"lines.{name}"
        write = _in_directory(directory_of(table), f"printf {shlex.quote(content)} > 000000_0")
        yield _case(table, "text", Step(HIVE, f"CREATE TABLE {table} {definition}"), write)


def _avro_schemas() -> Iterator[Case]:
    for name, fields in AVRO_SCHEMAS.items():
        table = f"avro_schema.with_{name}"
        schema = json.dumps({"type": "record", "name": f"with_{name}", "namespace": "avro_schema", "fields": fields})
        literal = Step(HIVE, f"ALTER TABLE {table} SET TBLPROPERTIES ('avro.schema.literal'='{schema}')")
        yield _case(table, "avro", *_loaded(table, FORMATS["avro"]), literal)


def _partition_values() -> Iterator[Case]:
    values = {"null": "__HIVE_DEFAULT_PARTITION__", "word": "abc", "padded": "03"}
    for name in ("text", "parquet"):
        source = f'"$WAREHOUSE"/{directory_of(f"files.{name}_hidden_files")}/_copy'
        for key_type in ("INT", "STRING", "DATE"):
            for label, value in values.items():
                table = f"partition_values.{name}_{key_type.lower()}_{label}"
                yield _case(
                    table,
                    name,
                    Step(HIVE, f"CREATE TABLE {table} {COLUMNS} PARTITIONED BY (k {key_type}) {FORMATS[name]}"),
                    _in_directory(directory_of(table), f"mkdir k={value} && cp {source} k={value}/000000_0"),
                    Step("hive-1.2", f"MSCK REPAIR TABLE {table}"),
                )


def _buckets() -> Iterator[Case]:
    source = f'"$WAREHOUSE"/{directory_of("files.orc_hidden_files")}/_copy'
    clustered = "CLUSTERED BY (id) INTO {} BUCKETS"
    files = {"one_numbered": "000001_0", "number_too_high": "000005_0", "too_few": "a", "enough": "a b"}
    for name, names in files.items():
        table = f"buckets.{name}"
        create = Step(HIVE, f"CREATE TABLE {table} {COLUMNS} {clustered.format(2)} STORED AS ORC")
        yield _case(
            table, "orc", create, _in_directory(directory_of(table), f"for f in {names}; do cp {source} $f; done")
        )
    for name, before, after in (
        ("added_later", "", 2),
        ("doubled", clustered.format(2), 4),
        ("tripled", clustered.format(2), 6),
    ):
        table = f"buckets.{name}"
        yield _case(
            table,
            "orc",
            Step(HIVE, f"CREATE TABLE {table} {COLUMNS} PARTITIONED BY (dt STRING) {before} STORED AS ORC"),
            Step(HIVE, f"ALTER TABLE {table} ADD PARTITION (dt='1')"),
            _in_directory(f"{directory_of(table)}/dt=1", f"cp {source} 000001_0"),
            Step(HIVE, f"ALTER TABLE {table} {clustered.format(after)}"),
        )


def _codecs() -> Iterator[Case]:
    for name, codecs in (("parquet", "gzip zstd lz4 lz4_raw"), ("orc", "none zlib lz4 lzo zstd")):
        for codec in codecs.split():
            table = f"codecs.{name}_{codec}"
            yield _case(
                table, name, *_loaded(table, FORMATS[name], settings={f"spark.sql.{name}.compression.codec": codec})
            )
    # Snappy and LZ4 in Hadoop's framing are left out: older Hadoop needs native libraries for them.
    for name, kind in (("text", "BLOCK"), ("sequencefile", "RECORD"), ("sequencefile", "BLOCK"), ("rcbinary", "BLOCK")):
        for codec in ("DefaultCodec", "BZip2Codec"):
            table = f"codecs.{name}_{kind}_{codec}".lower()
            settings = {
                "hive.exec.compress.output": "true",
                "mapreduce.output.fileoutputformat.compress.codec": HADOOP_CODEC + codec,
                "mapreduce.output.fileoutputformat.compress.type": kind,
            }
            yield _case(table, name, *_loaded(table, FORMATS[name], settings=settings))
    for codec in ("deflate", "snappy"):
        table = f"codecs.avro_{codec}"
        settings = {"hive.exec.compress.output": "true", "avro.output.codec": codec}
        yield _case(table, "avro", *_loaded(table, FORMATS["avro"], settings=settings))


def _old_days() -> Iterator[Case]:
    modern = {"spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED"}
    for name in ("parquet", "orc", "avro"):
        for writer in (HIVE, "spark-2.4", SPARK, "trino-434"):
            table = f"old_days.{name}_by_{writer.replace('-', '_').replace('.', '')}"
            insert = f"INSERT INTO {table} SELECT 1, CAST('1000-03-01' AS DATE)"
            yield _case(
                table,
                name,
                Step(HIVE, f"CREATE TABLE {table} (id INT, day DATE) {FORMATS[name]}"),
                Step(writer, insert, modern if writer == SPARK else {}),
            )


def _zeros() -> Iterator[Case]:
    legacy = {"spark.sql.parquet.writeLegacyFormat": "true"}
    for name in ("parquet", "avro", "rcbinary"):
        table = f"zeros.{name}_fraction"
        yield _case(
            table,
            name,
            Step(
                HIVE,
                f"CREATE TABLE {table} (id INT, rate DECIMAL(2,2)) {FORMATS[name]}",
            ),
            Step(SPARK, f"INSERT INTO {table} VALUES (1, 0.00), (2, 0.25)", legacy),
        )
