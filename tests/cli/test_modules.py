"""A slow library is loaded only by the work that needs it."""

import re
import shutil
import subprocess

from harness import ENVIRONMENT, orders, run
from metastore_dump import ROOT
from repairing import program


def loaded_by(command, *arguments):
    return set(re.findall(r"file=libhivemend-(\w+)-", command(*arguments, env={"LD_DEBUG": "files"}).stderr))


def test_only_rows_need_the_parquet_library(warehouse):
    warehouse.put(warehouse.table("shop.orders"), orders())
    assert loaded_by(run, "--version") == loaded_by(warehouse.run, "check") == set()
    assert "parquet" in loaded_by(warehouse.run, "read", "shop.orders", "--engine", "hive-2.3")


def test_a_missing_module_stops_the_command_and_is_no_fault_of_a_file(warehouse, tmp_path):
    warehouse.put(warehouse.table("shop.orders", file_format="orc"), orders())
    alone = shutil.copy(program(), tmp_path)
    command = [alone, "check", "-m", warehouse.dump(), "--map", f"{ROOT}={warehouse.files}"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, done.stdout) == (2, "") and "cannot load its orc module" in done.stderr
