"""Real engines judge what a repair left."""

import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

from cluster import CORPUS
from lab.errors import StatementError
from metastore_dump import ROOT
from repairing import is_right, tree
from replay import comparable


def corpus_at(root, path, snapshot=CORPUS):
    """A copy of the snapshot whose locations lie below another root."""
    with closing(sqlite3.connect(shutil.copy(snapshot, path))) as database, database:
        for table, column in [("DBS", "DB_LOCATION_URI"), ("SDS", "LOCATION"), ("SERDE_PARAMS", "PARAM_VALUE")]:
            database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (ROOT, root))
    return path


def misread_in_part(engine, table, whole, quote):
    """The queries of one column, and with a filter, that disagree with the whole: they take other paths in a reader."""
    wrong, filters = [], []
    for number, name in enumerate(whole.columns):
        cells = [[row[number]] for row in whole.rows]
        query = f"SELECT {quote}{name}{quote} FROM {table}"
        wrong += [query] * (sorted(engine.execute(query, {}).rows, key=str) != sorted(cells, key=str))
        filters += [(number, name, cell) for (cell,) in cells[:1] if isinstance(cell, str) and cell.isascii()]
    for number, name, cell in filters[:1]:
        for value in (f"'{cell}'", cell):  # Trino does not compare a number with text.
            with suppress(StatementError):
                rows = engine.execute(f"SELECT * FROM {table} WHERE {quote}{name}{quote} = {value}", {}).rows
                meant = [row for row in whole.rows if row[number] == cell]
                if sorted(comparable(rows), key=str) == sorted(comparable(meant), key=str):
                    break
        else:
            wrong.append(f"{name} = {cell}")
    return wrong


def misread(engines, corpus, tables, in_part=()):
    wrong = {}
    for table in tables:
        engines["spark-3.5"].execute(f"REFRESH TABLE {table}", {})
        for name, engine in engines.items():
            try:
                result = engine.execute(f"SELECT * FROM {table}", {})
                answer = {"columns": result.columns, "rows": result.rows}
                quote = '"' if "trino" in name else "`"
                if table in in_part and (queries := misread_in_part(engine, table, result, quote)):
                    answer = {"error": queries}
            except StatementError as error:
                answer = {"error": str(error)}
            if not is_right(corpus.cases[table], answer):
                wrong[table, name] = answer
    return wrong


def run_script(hive, statements):
    settings = dict(each.removeprefix("SET ").split("=") for each in statements if each.startswith("SET "))
    for statement in statements:
        if statement.startswith("dfs "):  # The lab has Hive's driver, and not its shell.
            subprocess.run(statement.removeprefix("dfs -").replace("file:", "").split(), check=True)
        elif not statement.startswith("SET "):
            hive.execute(statement, settings)


def real_files(folder):
    return {path: content for path, content in tree(folder).items() if content is not False}


def by_name(engines, table, where=""):
    """Each engine's rows, with their cells under their columns' names."""
    engines["spark-3.5"].execute(f"REFRESH TABLE {table}", {})
    answers = {name: engine.execute(f"SELECT * FROM {table} {where}", {}) for name, engine in engines.items()}
    return {
        name: sorted((dict(sorted(zip(answer.columns, row, strict=True))) for row in answer.rows), key=str)
        for name, answer in answers.items()
    }
