"""Tables whose columns look alike, and seeded ALTERs of those columns."""

import random
from dataclasses import dataclass

from lab.cases import FORMATS

NAMES = ["buyer", "seller", "agent", "courier", "payer", "owner", "clerk", "auditor"]
KINDS = ["text", "text", "sequencefile", "rctext", "orc", "parquet"]
ROWS = 12


@dataclass(frozen=True)
class Change:
    table: str
    setup: list[str]
    alters: list[str]


def _spelt(columns: dict[str, str]) -> str:
    return ", ".join(f"{name} {kind}" for name, kind in columns.items())


def _alter(rng: random.Random, columns: dict[str, str], spare: list[str]) -> tuple[str, dict[str, str]]:
    names, name = list(columns), rng.choice(list(columns))
    others = [each for each in names if each != name]
    match rng.choice(["move", "move", "rename", "retype", "add", "drop", "insert", "shuffle", "comment"]):
        case "move":
            place = rng.randrange(len(names))
            where = f"AFTER {others[place - 1]}" if place else "FIRST"
            order = [*others[:place], name, *others[place:]]
            return f"CHANGE {name} {name} {columns[name]} {where}", {each: columns[each] for each in order}
        case "rename":
            new = spare.pop()
            renamed = {new if each == name else each: kind for each, kind in columns.items()}
            return f"CHANGE {name} {new} {columns[name]}", renamed
        case "retype":
            kind = rng.choice(["string", "bigint", "smallint", "varchar(3)", "varchar(30)", "double"])
            return f"CHANGE {name} {name} {kind}", columns | {name: kind}
        case "add":
            new = spare.pop()
            return f"ADD COLUMNS ({new} string)", columns | {new: "string"}
        case "comment":
            return f"CHANGE {name} {name} {columns[name]} COMMENT 'noted'", columns
        case "drop" if len(names) > 2:
            order = others
        case "insert":
            place = rng.randrange(len(names))
            order = [*names[:place], spare.pop(), *names[place:]]
        case _:
            order = rng.sample(names, len(names))
    replaced = {each: columns.get(each, "string") for each in order}
    return f"REPLACE COLUMNS ({_spelt(replaced)})", replaced


def column_change(seed: int, table: str, alters: int) -> Change:
    rng = random.Random(f"{seed} {table}")
    spare = rng.sample(NAMES, len(NAMES))
    columns = {spare.pop(): rng.choice(["string", "string", "int"]) for _ in range(rng.randint(3, 5))}
    partitioned = rng.random() < 0.5
    rows = ", ".join(f"({', '.join(str(rng.randrange(10**5, 10**6)) for _ in columns)})" for _ in range(ROWS))
    keys, partition = ("PARTITIONED BY (dt string)", "PARTITION (dt='1')") if partitioned else ("", "")
    casts = ", ".join(f"CAST(col{number + 1} AS {kind})" for number, kind in enumerate(columns.values()))
    setup = [
        f"CREATE TABLE {table} ({_spelt(columns)}) {keys} {FORMATS[rng.choice(KINDS)]}",
        f"INSERT INTO {table} {partition} SELECT {casts} FROM VALUES {rows}",
    ]
    statements = []
    for _ in range(alters):
        change, columns = _alter(rng, columns, spare)
        statements.append(f"ALTER TABLE {table} {change}{' CASCADE' * (partitioned and rng.random() < 0.6)}")
    return Change(table, setup, statements)
