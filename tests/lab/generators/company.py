"""A seeded warehouse like a company's: thousands of realistic rows, by Hive, Spark, pandas, DuckDB and exports.

Most tables are healthy. Each case has the trait `meant`, the outcome of the rows that its writer meant.
"""

import csv
import io
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from lab.cases import FORMATS, Case, Step
from lab.generators.random_tables import FILTERED
from lab.install import conda_prefix
from replay import outcome

type Cells = list[str | None]

NAMES = ["Ana Souza", "Li Wei", "王芳", "Omar Haddad", "Zoë Keller", "Priya Nair", "陈静", "Tom O'Neil"]
CITIES = ["Lisbon", "杭州", "Leeds", "São Paulo", "Pune", "成都"]
NOTES = ["leave at the door", "call first", "gift wrap", "second attempt", "易碎"]


def _moment(random: Random) -> datetime:
    return datetime(2024, 1, 1) + timedelta(days=random.randrange(360), seconds=random.randrange(4 * 3600, 86400))


def _money(random: Random) -> str:
    return f"{random.lognormvariate(4, 1):.2f}"


@dataclass(frozen=True)
class Subject:
    names: str
    types: str
    draw: Callable[[Random], str]
    is_optional: bool = False


SUBJECTS = [
    Subject("user_id buyer_id yonghu_id", "bigint string", lambda random: str(random.randrange(10**9, 2 * 10**9))),
    Subject("order_no sku_code", "string", lambda random: f"SO{random.randrange(10**8):08}"),
    Subject("pay_amount unit_price jine", "decimal(12,2) double string", _money),
    Subject("quantity item_count", "int bigint", lambda random: str(random.randint(1, 12))),
    Subject("created_at pay_time chuangjian_shijian", "timestamp string", lambda random: str(_moment(random))),
    Subject("ship_date birthday", "date string", lambda random: str(_moment(random).date()), True),
    Subject("email", "string", lambda random: f"user{random.randrange(9999)}@example.org", True),
    Subject("phone shouji", "string", lambda random: f"1{random.choice('358')}{random.randrange(10**9):09}", True),
    Subject("customer_name", "string", lambda random: random.choice(NAMES)),
    Subject("city", "string", lambda random: random.choice(CITIES)),
    Subject("status", "string", lambda random: random.choice(["paid", "shipped", "returned"])),
    Subject("remark", "string", lambda random: random.choice(NOTES), True),
]
# By writer and format: its weight, and what can go wrong with it.
WRITERS = {
    ("hive-2.3", "text"): (2, ["swapped"]),
    ("hive-2.3", "orc"): (2, []),
    ("hive-2.3", "parquet"): (2, []),
    ("spark-3.5", "parquet"): (3, []),
    ("spark-3.5", "orc"): (1, []),
    ("pandas", "parquet"): (3, ["nanoseconds"]),
    ("pandas", "text"): (2, ["index", "header"]),
    ("duckdb", "parquet"): (2, []),
    ("export", "text"): (4, ["null_word", "quotes", "gbk", "bars", "iso_times", "swapped"]),
    ("export", "json"): (2, ["iso_times", "joined"]),
}
SHARE_FAULTY = 0.35
# Hive would mark a new table as counted and empty, and then answer count(*) with 0 whatever files arrive.
NO_STATISTICS = {"hive.stats.autogather": "false"}


@dataclass(frozen=True)
class Load:
    types: dict[str, str]
    rows: list[Cells]
    fault: str


def company_cases(seed: int, tables: int) -> Iterator[Case]:
    for number in range(1, tables + 1):
        yield from _cases(Random(f"company/{seed}/{number}"), number)


def _cases(random: Random, number: int) -> Iterator[Case]:
    ((writer, file_format),) = random.choices(list(WRITERS), [weight for weight, _ in WRITERS.values()])
    faults = WRITERS[writer, file_format][1]
    fault = random.choice(faults) if faults and random.random() < SHARE_FAULTY else ""
    subjects = random.sample(SUBJECTS, random.randint(5, 9))
    if fault == "swapped":
        subjects = [*SUBJECTS[:1], *SUBJECTS[2:3], *(each for each in subjects if each not in SUBJECTS[:3])]
    types = {"id": "bigint"} | {
        random.choice(each.names.split()): random.choice(each.types.split()) for each in subjects
    }
    if fault == "swapped":
        types |= dict.fromkeys(list(types)[1:3], "string")
    rows: list[Cells] = [
        [
            str(50_000 + n),
            *(None if each.is_optional and random.random() < 0.2 else each.draw(random) for each in subjects),
        ]
        for n in range(random.randint(1000, 2000))
    ]
    place = next(
        place for place in range(len(types) - 1, -1, -1) if rows[0][place] and list(types.values())[place] in FILTERED
    )
    probe = {"column": list(types)[place], "type": list(types.values())[place], "value": rows[0][place]}
    meant = outcome({"columns": list(types), "rows": rows})
    if fault == "swapped":
        rows = [[row[0], row[2], row[1], *row[3:]] for row in rows]
    load, table = Load(types, rows, fault), f"company.t{number:03}_{writer.partition('-')[0]}_{file_format}"
    columns = "(" + ", ".join(f"{name} {kind}" for name, kind in types.items()) + ")"
    delimited = f"ROW FORMAT DELIMITED FIELDS TERMINATED BY '{'||' if fault == 'bars' else ','}'"
    steps = [
        Step(
            "hive-2.3",
            f"CREATE TABLE {table} {columns} {delimited if file_format == 'text' else FORMATS[file_format]}",
            NO_STATISTICS,
        )
    ]
    files = {}
    if writer == "export":
        files["part-m-00000"] = _json_lines(load) if file_format == "json" else _delimited(load)
    elif writer in ("pandas", "duckdb"):
        name = "data.csv" if file_format == "text" else "data.parquet"
        files[name] = _by_dataframe(writer, load, name)
    else:
        # Engines load from a staging table, which is a healthy export of its own.
        staging = f"staging.t{number:03}"
        strings = "(" + ", ".join(f"c{place} string" for place in range(len(types))) + ")"
        create = Step("hive-2.3", f"CREATE TABLE {staging} {strings} {delimited}", NO_STATISTICS)
        yield Case(staging, f"The source of {table}.", "text", "none", [create], [], {}, {"part-0": _delimited(load)})
        casts = ", ".join(f"CAST(c{place} AS {kind})" for place, kind in enumerate(types.values()))
        steps += [Step(writer, f"INSERT INTO TABLE {table} SELECT {casts} FROM {staging}")]
    traits = {"writer": writer, "fault": fault, "meant": meant, "as_run": [], "probe": probe}
    yield Case(table, f"{writer} wrote this {file_format} table.", file_format, "none", steps, [], traits, files)


def _spelt(load: Load, row: Cells) -> Cells:
    in_iso = [load.fault == "iso_times" and kind == "timestamp" for kind in load.types.values()]
    return [f"{cell.replace(' ', 'T')}Z" if cell and is_iso else cell for cell, is_iso in zip(row, in_iso, strict=True)]


def _delimited(load: Load) -> bytes:
    null = "null" if load.fault == "null_word" else r"\N"
    rows = [[cell or null for cell in _spelt(load, row)] for row in load.rows]
    text = io.StringIO()
    if load.fault == "quotes":
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    else:
        text.writelines(("||" if load.fault == "bars" else ",").join(row) + "\n" for row in rows)
    return text.getvalue().encode("gb18030" if load.fault == "gbk" else "utf8")


def _json_lines(load: Load) -> bytes:
    def member(name: str, cell: str) -> str:
        is_number = load.types[name] not in ("string", "date", "timestamp")
        return f'"{name}":{cell if is_number else json.dumps(cell, ensure_ascii=False)}'

    records = (
        "{"
        + ",".join(member(name, cell) for name, cell in zip(load.types, _spelt(load, row), strict=True) if cell)
        + "}"
        for row in load.rows
    )
    return (("" if load.fault == "joined" else "\n").join(records) + "\n").encode()


def _by_dataframe(writer: str, load: Load, name: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / name
        job = {"writer": writer, "types": load.types, "rows": load.rows, "option": load.fault, "target": str(target)}
        command: list[str | Path] = [
            conda_prefix("dataframes") / "bin/python",
            "-I",
            Path(__file__).with_name("write_frame.py"),
        ]
        subprocess.run(command, input=json.dumps(job).encode(), check=True, timeout=120)
        return target.read_bytes()
