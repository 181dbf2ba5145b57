"""Real engines judge Iceberg tables: whole, one column at a time, and under filters."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from zoneinfo import ZoneInfo

from cluster import PASSWORD
from lab.engines.pyiceberg import ask_pyiceberg
from lab.errors import LabError, StatementError
from lab.jvm import ZONE
from migrating import OLD_DAYS, Column, comparable_rows
from readers import corpus_at
from repairing import Desk

TRINO = os.environ.get("HIVEMEND_LAB_TRINO", "trino-434")


@dataclass(frozen=True)
class Question:
    columns: list
    subject: object = None
    test: str = ""
    value: object = None

    def answer(self, known):
        def passes(cell):
            if self.test in ("", "IS NULL"):
                return not self.test or cell is None
            return cell is not None and (cell == self.value if self.test == "=" else cell >= self.value)

        rows = [row for row in known.rows if passes(cell_at(row, self.subject.name) if self.subject else None)]
        return comparable_rows(self.columns, ([row[each.name] for each in self.columns] for row in rows))

    def __str__(self):
        where = f" WHERE {self.subject.name} {self.test} {self.value}" if self.subject else ""
        return ", ".join(each.name for each in self.columns) + where


def cell_at(row, path):
    for name in path.split("."):
        row = row and row[name]
    return row


def outside_lists(columns, above=""):
    """The primitive columns and fields, by their paths."""
    for column in columns:
        if column.kind == "struct":
            yield from outside_lists(column.parts, f"{above}{column.name}.")
        elif not column.parts:
            yield Column(above + column.name, column.kind)


def questions_on(known):
    random, asked = Random(known.name), [Question(known.columns), *(Question([each]) for each in known.columns)]
    for column in outside_lists(known.columns[1:]):
        by_file = [
            [cell for row in rows if (cell := cell_at(row, column.name)) is not None]
            for rows in known.files or [known.rows]
        ]
        values = [cell for cells in by_file for cell in cells]
        sought = random.sample(values, min(len(values), 1)) + [day for day in OLD_DAYS if day in values]
        # Only some of the files have a habit.
        if {"decimal": "rescaled", "timestamp": "millis"}.get(column.kind.partition("(")[0]) in known.habits:
            sought += [cells[0] for cells in by_file if cells]
        asked += [Question(known.columns[:1], column, "=", value) for value in dict.fromkeys(sought)]
        if values and column.kind not in ("boolean", "binary"):
            asked.append(Question(known.columns[:1], column, ">=", random.choice(values)))
        asked.append(Question(known.columns[:1], column, "IS NULL"))
    return asked


def has_no_zone(known, column):
    return known.format == "orc" or column.name.startswith("k")


def literal(known, question, is_spark):
    kind, value = question.subject.kind.partition("(")[0], question.value
    if kind == "timestamp":
        no_zone = has_no_zone(known, question.subject)
        return f"TIMESTAMP{'_NTZ' * (no_zone and is_spark)} '{value}{' UTC' * (not no_zone)}'"
    spellings = {"date": f"DATE '{value}'", "float": f"CAST({value} AS REAL)", "double": f"CAST({value} AS DOUBLE)"}
    return (
        f"X'{value.hex()}'"
        if kind == "binary"
        else spellings.get(kind, f"'{value}'" if isinstance(value, str) else str(value))
    )


def misread_by(engine, known, table, is_spark):
    """Each branch of a union is a scan of its own, and one statement costs far less than twenty."""
    asked, branches = questions_on(known), []
    for number, question in enumerate(asked):
        cells = ", ".join(each.name if each in question.columns else "NULL" for each in known.columns)
        where = f" WHERE {question.subject.name} {question.test}" if question.subject else ""
        where += f" {literal(known, question, is_spark)}" if question.test in ("=", ">=") else ""
        branches.append(f"SELECT {number}, {cells} FROM {table}{where}")
    try:
        rows = engine.execute(" UNION ALL ".join(branches), {}).rows
    except (StatementError, LabError) as error:
        return [f"fails: {error}"]
    zones = {each.name: ZoneInfo(ZONE) for each in known.columns if is_spark and not has_no_zone(known, each)}
    places = {column.name: number + 1 for number, column in enumerate(known.columns)}
    return [
        f"{question}: {got[:2]} for {question.answer(known)[:2]}"
        for number, question in enumerate(asked)
        for own in [[row for row in rows if row[0] == str(number)]]
        if (
            got := comparable_rows(
                question.columns, ([row[places[each.name]] for each in question.columns] for row in own), zones
            )
        )
        != question.answer(known)
    ]


def misread_by_pyiceberg(tables):
    """`tables` are by their metadata files. Where files lack a partition key, as after any migration in place,
    pyiceberg loses a value such as False, and filters by the key only if that is selected too. In any table it
    reads a NULL list or map of structs as empty."""
    tables = {
        pointer: known
        for pointer, known in tables.items()
        if not any(row.get(key) is False for row in known.rows for key in ("k0", "k1"))
        and not re.search("(array<|map<string,)struct", str(known))
    }

    def scan(known, question):
        value = question.value
        if question.test in ("=", ">=") and question.subject.kind == "timestamp":
            value = value.isoformat() + ("" if has_no_zone(known, question.subject) else "+00:00")
        if question.test in ("=", ">=") and question.subject.kind.startswith("decimal"):
            value = f"{value:.{question.subject.kind[-2]}f}"
        name = question.subject and question.subject.name
        tests = {
            "": None,
            "IS NULL": ("IsNull", name),
            "=": ("EqualTo", name, value),
            ">=": ("GreaterThanOrEqual", name, value),
        }
        return [each.name for each in question.columns] + [name] * bool(name and name.startswith("k")), tests[
            question.test
        ]

    def flat_questions_on(known):
        return [each for each in questions_on(known) if not each.subject or "." not in each.subject.name]

    asked = {pointer: [scan(known, each) for each in flat_questions_on(known)] for pointer, known in tables.items()}
    wrong = {}
    for pointer, answers in ask_pyiceberg("read", asked).items():
        known = tables[pointer]
        wrong[known.name] = (
            [f"fails: {answers}"]
            if isinstance(answers, str)
            else [
                f"{question}: {rows[:2]}"
                for question, rows in zip(flat_questions_on(known), answers, strict=True)
                if comparable_rows(question.columns, ([row[each.name] for each in question.columns] for row in rows))
                != question.answer(known)
            ]
        )
    return wrong


@dataclass(frozen=True)
class Lake:
    """Spark and Trino with Iceberg, over one real metastore and the local disk."""

    stage: object
    spark: object
    trino: object

    def load(self, warehouse, directly=False):
        """Puts its tables in the place of all others, and gives a desk that reaches them through Thrift or, which is
        far quicker, in the database."""
        snapshot = Desk.on_snapshot(warehouse).metastore
        return self.fill(corpus_at(f"file:{warehouse.files}", warehouse.folder / "local.db", snapshot), directly)

    def fill(self, snapshot, directly):
        self.stage.fill(snapshot)
        self.stage.sql("UPDATE TBLS SET OWNER = 'finance'")
        writable = ["INSERT TBLS SDS SERDES TABLE_PARAMS"]
        metastore = self.stage.writer_url(writable) if directly else self.stage.thrift.uri
        return Desk(snapshot.with_name("desk"), metastore, engines=f"spark-3.5,{TRINO}", env=PASSWORD)

    def pointers(self):
        lines = self.stage.sql(
            "SELECT concat(NAME, '.', TBL_NAME, ' ', PARAM_VALUE) FROM TABLE_PARAMS JOIN TBLS USING (TBL_ID) "
            "JOIN DBS USING (DB_ID) WHERE PARAM_KEY = 'metadata_location'"
        )
        return dict(line.split(" ", 1) for line in lines.splitlines())

    def misread(self, tables):
        """A line for each reader and table that it gets wrong."""
        pointers = self.pointers()
        with ThreadPoolExecutor() as pool:
            readers = {
                "spark": pool.submit(
                    lambda: {each.name: misread_by(self.spark, each, each.name, True) for each in tables}
                ),
                "trino": pool.submit(
                    lambda: {each.name: misread_by(self.trino, each, f"iceberg.{each.name}", False) for each in tables}
                ),
                "pyiceberg": pool.submit(
                    misread_by_pyiceberg, {pointers[each.name]: each for each in tables if each.format == "parquet"}
                ),
            }
        return [
            f"{reader} {known} {faults[0]}"
            for known in tables
            for reader, answers in readers.items()
            if (faults := answers.result().get(known.name))
        ]

    def outcome_of_migrate(self, engine, known):
        """What the procedure of "spark" or "trino" makes of a table, for that same engine."""
        database, _, table = known.name.partition(".")
        runner, call, name = {
            "spark": (self.spark, f"spark_catalog.system.migrate('{known.name}')", known.name),
            "trino": (self.trino, f"iceberg.system.migrate('{database}', '{table}')", f"iceberg.{known.name}"),
        }[engine]
        try:
            runner.execute(f"CALL {call}", {})
        except (StatementError, LabError) as error:
            return "refused", str(error)
        wrong = misread_by(runner, known, name, engine == "spark")
        return "right" if not wrong else "unreadable" if wrong[0].startswith("fails") else "wrong-answers", wrong[:1]
