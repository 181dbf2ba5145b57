"""Times `hivemend preview` on 10,000 statements beside sqlglot's parser. Usage: lint.py BUILD_FOLDER DATA_FOLDER."""

import json
import random
import statistics
import sys
from collections import Counter
from pathlib import Path

from timing import timed

ROUNDS = 3
STATEMENTS = 10_000
WORDS = ["order", "user", "item", "shop", "city", "price", "amount", "status", "channel", "coupon", "level", "source"]
PEER = "import sys, sqlglot; print(len(sqlglot.parse(open(sys.argv[1]).read(), read='hive')))"


def statement(chance: random.Random, number: int) -> tuple[str, str | None]:
    """One statement as a nightly job might have it, and the rule that it breaks."""
    names = [f"{word}_{chance.choice(['id', 'name', 'total'])}" for word in chance.sample(WORDS, chance.randint(4, 12))]
    listed, (key, other, value, *_) = ", ".join(names), names
    table, source = f"dwd.t{number}", f"ods.s{chance.randrange(500)}"
    insert = f"INSERT OVERWRITE TABLE {table} PARTITION (dt='${{day}}')"
    columns = ",\n  ".join(f"{name} STRING COMMENT 'the {name}; as loaded'" for name in names)
    choices: list[tuple[str, str | None]] = [
        (f"{insert}\nSELECT {listed}\nFROM {source} WHERE dt = '${{day}}' AND {key} IS NOT NULL", None),
        (
            f"WITH latest AS (SELECT {listed},\n"
            f"  row_number() OVER (PARTITION BY {key} ORDER BY ts DESC) AS n FROM {source})\n"
            f"{insert}\nSELECT l.{key}, coalesce(d.{other}, 'none') AS {other},\n"
            f"  sum(CASE WHEN l.n = 1 THEN CAST(l.{value} AS DECIMAL(18,2)) ELSE 0 END) AS {value}\n"
            f"FROM latest l LEFT JOIN dim.d{number % 50} d ON l.{key} = d.{key} GROUP BY l.{key}, d.{other}",
            None,
        ),
        (f"CREATE TABLE IF NOT EXISTS {table} (\n  {columns})\nPARTITIONED BY (dt STRING) STORED AS ORC", None),
        (f"{insert}\nSELECT * FROM {source}", "insert-select-star"),
        (
            f"CREATE TABLE {table} STORED AS ORC AS SELECT {listed}, 0.00 AS fee FROM {source}",
            "untyped-decimal-literal",
        ),
        (f"ALTER TABLE {table} ADD COLUMNS ({key} STRING)", "alter-without-cascade"),
    ]
    return chance.choices(choices, [8, 6, 3, 1, 1, 1])[0]


def main() -> int:
    build, data = (Path(argument).absolute() for argument in sys.argv[1:3])
    chance, script = random.Random(1), data / "nightly.sql"
    statements = [statement(chance, number) for number in range(STATEMENTS)]
    data.mkdir(parents=True, exist_ok=True)
    script.write_text("".join(f"-- Step {number}\n{sql};\n" for number, (sql, _) in enumerate(statements)))
    commands = {
        "preview": [
            str(build / "hivemend"),
            "preview",
            str(script),
            "--no-metastore",
            "--var",
            "day=1",
            "--format",
            "json",
        ],
        "sqlglot": [sys.executable, "-c", PEER, str(script)],
    }
    rounds = [{name: timed(command) for name, command in commands.items()} for _ in range(ROUNDS)]

    report = json.loads(rounds[0]["preview"].output)
    found, planted = (
        Counter(each["rule"] for each in report["findings"]),
        Counter(rule for _, rule in statements if rule),
    )
    if (
        found != planted
        or not report["complete"]
        or {report["statements"], int(rounds[0]["sqlglot"].output)} != {STATEMENTS}
    ):
        print(f"the job was not done whole: preview found {found} of {planted}", file=sys.stderr)
        return 1
    print(
        f"{STATEMENTS:,} statements, {script.stat().st_size / 1e6:.1f} MB, {found.total():,} findings, {ROUNDS} rounds"
    )
    for name in commands:
        wall = statistics.median(each[name].wall for each in rounds)
        print(f"{name}: {wall:.3f} s wall, {max(each[name].peak_megabytes for each in rounds):.0f} MB peak")
    print(f"sqlglot / preview: {statistics.median(each['sqlglot'].wall / each['preview'].wall for each in rounds):.0f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
