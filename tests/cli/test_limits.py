"""Small inputs that ask for great memory or time are refused with the limit, within a cap on both."""

import gzip
import json
import resource
import struct

import pyarrow as pa
import pytest

from harness import DATA, alarms, orders, run

# The sanitizers reserve more than any cap.
pytestmark = pytest.mark.exhaustive

MIB = 1 << 20


def cap(mebibytes=1536):
    resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)


def capped(runner, *arguments):
    done = runner(*arguments, "--jobs", 2, preexec_fn=cap)
    said = done.stdout + done.stderr
    assert "unexpected failure" not in said and "out of memory" not in said, said[-500:]
    return done.returncode, said


def inflating(head, byte, mebibytes):
    return gzip.compress(head) + gzip.compress(byte * MIB) * mebibytes


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    """In Protocol Buffers."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def orc(footer, codec=0):
    postscript = field(1, len(footer)) + field(2, codec) + field(3, 4 * MIB) + field(8000, b"ORC")
    return b"ORC" + footer + postscript + bytes([len(postscript)])


def orc_zstd(*chunks):
    packed = {chunk: pa.compress(chunk, "zstd", asbytes=True) for chunk in set(chunks)}
    return orc(b"".join(struct.pack("<I", 2 * len(packed[each]))[:3] + packed[each] for each in chunks), 5)


def orc_lzo(footer):
    """As one run of literal bytes."""
    zeros, rest = divmod(len(footer) - 19, 255)
    packed = bytes(1 + zeros) + bytes([rest + 1]) + footer + b"\x11\0\0"
    return orc(struct.pack("<I", 2 * len(packed))[:3] + packed, 3)


def orc_struct(*children):
    return field(4, field(1, 12) + b"".join(field(2, each) + field(3, b"c%d" % each) for each in children))


def avro(schema, row):
    def sized(content):
        return varint(2 * len(content)) + content

    record = json.dumps({"type": "record", "name": "r", "fields": [{"name": "a", "type": schema}]}).encode()
    return b"Obj\x01\x02" + sized(b"avro.schema") + sized(record) + b"\0" + bytes(16) + b"\x02" + sized(row) + bytes(16)


def array(items):
    return {"type": "array", "items": items}


ORC_INT = field(4, field(1, 3))
TWO_PARENTS = b"".join(orc_struct(i + 1, i + 2) for i in range(90)) + ORC_INT * 2
FILES = {
    "a line with no end": ("text", "a.gz", lambda: inflating(b"", b"x", 4096), "256"),
    "a line of delimiters": ("text", "a.gz", lambda: inflating(b"", b"\x01", 200), "over 100000 fields"),
    "a line of keys": ("json", "a", lambda: json.dumps(dict.fromkeys(map(str, range(300_000)))), "over 100000 keys"),
    "a footer that inflates": ("orc", "a", lambda: orc_zstd(*[bytes(4 * MIB)] * 4000), "64"),
    "a footer of statistics": (
        "orc",
        "a",
        lambda: orc_zstd(ORC_INT, *[b"\x3a\0" * (2 * MIB)] * 15),
        "1,000,000 columns",
    ),
    "types with two parents": ("orc", "a", lambda: orc(TWO_PARENTS), "two parents"),
    "the same in LZO": ("orc", "a", lambda: orc_lzo(TWO_PARENTS), "two parents"),
    "deep types out of order": (
        "orc",
        "a",
        lambda: orc(b"".join(orc_struct(i + 1, i + 2) + ORC_INT for i in range(0, 100_000, 2)) + ORC_INT),
        "deeper than 100",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_over_a_limit_costs_only_its_own_table(warehouse, name):
    file_format, file_name, make, message = FILES[name]
    warehouse.put(warehouse.table("shop.large", "a string", file_format), make(), file_name)
    warehouse.put(warehouse.table("shop.sick", "uid string"), orders("user_id"))
    _, said = capped(warehouse.run, "check", "--format", "json")
    assert message in said and ("shop.sick", "column-reads-null") in alarms(json.loads(said))


def test_long_lines_within_the_limit_are_sampled_within_the_cap(warehouse):
    warehouse.put(warehouse.table("shop.long", "a string", "text"), inflating(b"\n", b"x", 60) * 50, "a.gz")
    assert capped(warehouse.run, "check", "--rule", "text-field-count")[0] == 0


def test_rows_of_countless_empty_values(warehouse):
    nulls = varint(2 * 9_000_000) + b"\0"
    warehouse.put(
        warehouse.table("shop.t", "a string", "avro"), avro(array(array("null")), varint(200) + nulls * 100 + b"\0")
    )
    assert (
        "a row has over 4000000 elements"
        in capped(warehouse.run, "inspect", warehouse.files / "shop.db/t/000000_0", "--rows", 1)[1]
    )
    path = warehouse.put(
        warehouse.table("shop.u"), {"a": pa.ListArray.from_arrays([0, 40_000_000], pa.nulls(40_000_000, pa.int8()))}
    )
    assert "a row has over 4000000 elements" in capped(run, "inspect", path, "--rows", 1)[1]


def test_too_little_memory_is_not_taken_for_damage(warehouse):
    warehouse.put(
        warehouse.table("shop.t", "a string"), {"a": ["x" * (400 * MIB)]}, compression="zstd", write_statistics=False
    )
    done = warehouse.run("check", "--depth", "data", "--jobs", 1, preexec_fn=lambda: cap(300))
    assert done.returncode == 3 and "not enough memory" in done.stdout


def test_a_page_that_claims_two_gibibytes_is_not_checked(warehouse):
    options = {"compression": "zstd", "write_statistics": False, "use_dictionary": False}
    path = warehouse.put(warehouse.table("shop.t", "a string"), {"a": ["x" * (128 * MIB)]}, **options)
    # The first page's header gives its kind, and then its plain size in five bytes.
    content = path.read_bytes()
    assert content[4:7] == b"\x15\0\x15"
    path.write_bytes(content[:7] + varint(2 * 2047 * MIB) + content[12:])
    code, said = capped(warehouse.run, "check", "--depth", "data")
    assert code == 3 and "a buffer of over 1 GiB" in said


def test_a_map_of_many_keys_is_read(warehouse):
    cell = "\x02".join(f"{number}\x03v" for number in range(200_000))
    warehouse.put(warehouse.table("shop.t", "m map<string,string>", "text"), cell)
    _, said = capped(warehouse.run, "read", "shop.t", "--engine", "hive-2.3", "--format", "json")
    assert len(json.loads(said)["rows"][0][0]) == 200_000


def repeated_enum():
    first = {"name": "f", "type": {"type": "enum", "name": "e", "symbols": [f"s{n}" for n in range(100_000)]}}
    fields = [first, *({"name": f"f{n}", "type": "e"} for n in range(50_000))]
    return json.dumps({"type": "record", "name": "r", "fields": fields})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: '{"a":' + "[" * 200_000 + "]" * 200_000 + ',"b":1}', "deeper than 400"),
        (lambda: json.dumps(dict.fromkeys(map(str, range(200_000)))), "shop.t"),
        (repeated_enum, "256"),
    ],
    ids=["deep", "wide", "repeated"],
)
def test_a_schema_in_the_metastore(warehouse, make, message):
    warehouse.table("shop.t", "a string", "avro", parameters={"avro.schema.literal": make()})
    assert message in capped(warehouse.run, "check")[1]


def test_a_type_in_the_metastore(warehouse):
    warehouse.table("shop.t", "a " + "array<" * 100_000 + "int" + ">" * 100_000)
    assert "100 levels" in capped(warehouse.run, "check")[1]


def test_a_dump_whose_value_has_no_end(tmp_path):
    (tmp_path / "dump.sql.gz").write_bytes(
        inflating(b"CREATE TABLE `DBS` (`NAME` text); INSERT INTO `DBS` VALUES ('", b"x", 4096)
    )
    code, said = capped(run, "check", "-m", tmp_path / "dump.sql.gz")
    assert code == 2 and "256" in said


@pytest.mark.parametrize("command", [["apply", "--yes"], ["merge"], ["preview"], ["check", "--baseline"]])
def test_an_input_with_no_end(command):
    code, said = capped(run, *command, "/dev/zero", "-m", DATA / "snapshot-v1.db")
    assert code == 2 and "MiB" in said


SCRIPTS = {
    "brackets": ("SELECT " + "(" * 100_000 + "1" + ")" * 100_000, 3),
    "tokens": ("SELECT " + "1," * 1_000_000 + "1", 3),
    "quotes": ("SELECT " + "\\'" * 1_000_000, 3),
    "named queries": ("WITH " + ",".join(f"c{n} AS (SELECT 1 FROM t)" for n in range(100_000)) + " SELECT 1", 3),
    "inserts": ("FROM " + "t," * 5000 + "t" + " INSERT INTO a SELECT 1" * 5000, 3),
    "doubling views": (
        "CREATE TEMPORARY VIEW v0 AS SELECT * FROM t;"
        + "".join(f"CREATE TEMPORARY VIEW v{n + 1} AS SELECT a.x FROM v{n} a, v{n} b;" for n in range(60)),
        0,
    ),
    "deep expressions in a chain": (
        "INSERT INTO t WITH c0 AS (SELECT 1 x)"
        + "".join(f", c{n + 1} AS (SELECT {'abs(' * 90}x{')' * 90} x FROM c{n})" for n in range(490))
        + " SELECT x FROM c490",
        0,
    ),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script(tmp_path, name):
    (tmp_path / "a.sql").write_text(SCRIPTS[name][0])
    assert capped(run, "preview", tmp_path / "a.sql")[0] == SCRIPTS[name][1]


@pytest.mark.parametrize(
    ("file_format", "line"),
    [("text", b"\x02" * 1_000_000), ("json", b'{"a":[' + b"1," * 1_000_000 + b"1]}")],
    ids=["text", "json"],
)
def test_a_collection_of_over_a_million_elements_is_not_checked(warehouse, file_format, line):
    warehouse.put(warehouse.table("s.t", "a array<int>", file_format), line + b"\n", "huge")
    (entry, *_) = warehouse.check()["not_checked"]
    assert entry["path"].endswith("/huge") and "over 1,000,000" in entry["reason"]


def test_a_plan_that_is_too_large_is_refused_by_its_size(warehouse, tmp_path):
    with (tmp_path / "plan.json").open("wb") as plan:
        plan.truncate(300 << 20)
    done = warehouse.run("apply", tmp_path / "plan.json", "--state-dir", tmp_path / "state")
    assert done.returncode == 2 and "plan.json: it has 300" in done.stderr


def test_a_script_of_too_many_statements_is_refused(tmp_path):
    (tmp_path / "long.sql").write_text("SELECT 1;" * 200_001)
    done = run("preview", tmp_path / "long.sql", "--no-metastore")
    assert done.returncode == 2 and "long.sql" in done.stderr and "over 200,000 statements" in done.stderr
