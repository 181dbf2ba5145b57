"""One table's life: loads, backfills, changes at its source, and ALTERs with and without CASCADE."""

import os
import time
from dataclasses import dataclass, replace
from datetime import date

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

from metastore_dump import ROOT

LOCATION = f"{ROOT}/shop.db/t"
DAY = 86400
WORDS = ["Paris", "Rome", "Oslo", "Lima", "Cairo", "Quito", "Delhi"]
# Several kinds look alike, so that values cannot tell their columns apart.
KINDS = {
    "count": ("int", lambda n: str(n % 5000)),
    "key": ("bigint", lambda n: str(n % 10**6)),
    "phone": ("string", lambda n: str(13_800_000_000 + n % 10**8)),
    "user": ("string", lambda n: f"U{n % 10**6:06}"),
    "city": ("string", lambda n: WORDS[n % 7]),
    "day": ("date", lambda n: f"2024-{n % 12 + 1:02}-{n % 28 + 1:02}"),
    "price": ("double", lambda n: f"{n % 900}.{n % 9 + 1}"),
    "uuid": ("string", lambda n: f"x{n:08x}-7f"),
}
STORED = {"int": (pa.int32(), int), "bigint": (pa.int64(), int), "double": (pa.float64(), float)}
STORED |= {"date": (pa.date32(), date.fromisoformat), "string": (pa.string(), str)}


@dataclass(frozen=True)
class Column:
    """`owner` stays the same through renames and changes of type."""

    owner: int
    name: str
    type: str
    kind: str


def spelt(columns):
    return "; ".join(f"{column.name} {column.type}" for column in columns)


class History:
    def __init__(self, warehouse, random):
        self.unused_views = []
        self.warehouse, self.random, self.made = warehouse, random, 0
        self.format = random.choice(["text", "text", "text", "orc", "nameless orc", "parquet"])
        self.columns = [self.new_column() for _ in range(random.randint(2, 5))]
        self.source = list(self.columns)  # What the loading job writes, in its order.
        self.lists = {}  # By partition.
        self.truth = {}  # By file: each owner's values, in the file's order.
        self.renamed, self.parameters = {}, {}
        self.clock = time.time() - 200 * DAY
        self.load()
        events = [self.load] * 3 + [self.backfill, self.change_source, self.alter, self.alter]
        for _ in range(random.randint(2, 6)):
            self.clock += 5 * DAY
            random.choice(events)()
        self.register()

    def new_column(self):
        self.made += 1
        kind = self.random.choice([each for each in KINDS if each != "uuid"])
        return Column(self.made, f"{kind}{self.made}", KINDS[kind][0], kind)

    def values(self, column, rows):
        make, bits = KINDS[column.kind][1], self.random.getrandbits
        values = [make(bits(32)) for _ in range(rows)]
        if self.random.random() < 0.15:  # Past any sample.
            odd = {"bigint": str(2**40), "string": "far too long, really" if self.random.random() < 0.5 else "x" * 30}
            values[-self.random.randint(1, 20)] = odd.get(column.type)
        return values

    def write(self, partition, name, columns):
        rows = self.random.choice([250, 300, 1200, 2500])
        cells = [self.values(column, rows) for column in columns]
        path = self.warehouse.path(f"{LOCATION}/{partition}/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.format == "text":
            lines = (",".join("\\N" if cell is None else cell for cell in row) for row in zip(*cells, strict=True))
            path.write_text("\n".join(lines) + "\n")
        else:
            arrays = {}
            for place, (column, values) in enumerate(zip(columns, cells, strict=True)):
                stored, parse = STORED.get("string" if column.kind == "uuid" else column.type, STORED["string"])
                label = f"_col{place}" if self.format == "nameless orc" else column.name
                arrays[label] = pa.array([value and parse(value) for value in values], stored)
            (pyarrow.parquet if self.format == "parquet" else pyarrow.orc).write_table(pa.table(arrays), path)
        os.utime(path, (self.clock, self.clock))
        self.truth[path] = {column.owner: values for column, values in zip(columns, cells, strict=True)}

    def load(self):
        partition = f"dt={len(self.lists) + 1}"
        self.lists[partition] = list(self.columns)
        for number in range(self.random.randint(1, 2)):
            self.write(partition, f"00000{number}_0", self.source)

    def backfill(self):
        """The partition keeps its list, whether its files are replaced or joined by another."""
        partition = self.random.choice(list(self.lists))
        if self.random.random() < 0.7:
            for path in [path for path in self.truth if path.parent.name == partition]:
                path.unlink()
                del self.truth[path]
        self.write(partition, "000007_0", self.source)

    def swap(self, columns):
        one, other = self.random.sample(range(len(columns)), 2)
        columns[one], columns[other] = columns[other], columns[one]

    def change_source(self):
        change = self.random.choice(["swap", "uuid", "uuid", "insert", "append"])
        keys = [place for place, column in enumerate(self.source) if column.kind in ("key", "count")]
        if change == "swap":
            self.swap(self.source)
        elif change == "uuid" and keys:
            self.source[keys[0]] = replace(self.source[keys[0]], kind="uuid")
        else:
            self.source.insert(1 if change == "insert" else len(self.source), self.new_column())
        self.load()

    def alter(self):
        change = self.random.choice(["swap", "swap", "add", "narrow", "widen", "rename", "comment"])
        place = self.random.randrange(len(self.columns))
        column = self.columns[place]
        if change == "swap":
            self.swap(self.columns)
        elif change == "add":
            self.columns.append(self.new_column())
        elif change == "rename" and column.name not in self.renamed.values():
            self.columns[place] = replace(column, name=f"new_{column.name}")
            self.renamed[column.name] = f"new_{column.name}"
        elif (change, column.type) in (("narrow", "bigint"), ("widen", "int")):
            self.columns[place] = replace(column, type="int" if change == "narrow" else "bigint")
        if change != "comment":
            self.source = list(self.columns)
        if self.random.random() < 0.4:
            self.lists = {partition: list(self.columns) for partition in self.lists}
        self.parameters["last_modified_time"] = str(int(self.clock))

    def register(self):
        file_format, serde = self.format.removeprefix("nameless "), {"field.delim": ","}
        table = self.warehouse.table(
            "shop.t", spelt(self.columns), file_format, "dt string", self.parameters, serde=serde
        )
        for partition, columns in self.lists.items():
            self.warehouse.add_partition(table, partition, replace(table.storage, columns=spelt(columns)))

    def owners(self):
        return {column.name: column.owner for column in self.columns}

    def true_options(self):
        """What a user who knows the history would say, and the owners whose fields that gives up."""
        if self.format in ("orc", "parquet"):
            return [f"--renamed={old}={new}" for old, new in self.renamed.items()], set()
        names = {column.owner: column.name for column in self.columns}
        options = [
            f"--file-columns=*/{path.parent.name}/{path.name}:{','.join(names.get(owner, '-') for owner in owners)}"
            for path, owners in self.truth.items()
        ]
        return options, {owner for owners in self.truth.values() for owner in owners} - set(names)
