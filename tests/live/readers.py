"""Real engines judge what a repair left."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

from cluster import CORPUS
from lab.errors import StatementError
from metastore_dump import ROOT
from repairing import is_right, tree


def corpus_at(root, path):
    """A snapshot of the corpus whose locations lie below another root."""
    with closing(sqlite3.connect(shutil.copy(CORPUS, path))) as database, database:
        for table, column in [("DBS", "DB_LOCATION_URI"), ("SDS", "LOCATION"), ("SERDE_PARAMS", "PARAM_VALUE")]:
            database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (ROOT, root))
    return path


def misread(engines, corpus, tables):
    wrong = {}
    for table in tables:
        engines["spark-3.5"].execute(f"REFRESH TABLE {table}", {})
        for name, engine in engines.items():
            try:
                result = engine.execute(f"SELECT * FROM {table}", {})
                answer = {"columns": result.columns, "rows": result.rows}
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
