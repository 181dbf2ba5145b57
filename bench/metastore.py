"""Times `check --depth metastore` of a million partitions, beside mysqldump. Usage: metastore.py BUILD_FOLDER."""

import json
import os
import sys
import tempfile
from pathlib import Path

from lab.install import conda_prefix
from lab.processes import LOOPBACK
from lab.servers.database import Database
from lab.servers.metastore_schema import load_metastore
from lab.servers.mysql_family import mysql_database
from metastore_dump import Metastore, Storage
from timing import Run, in_turns, print_ratio, timed

COLUMNS = "; ".join(f"c{number} string" for number in range(30))
PARTITIONS_BY_TABLE = [500_000, 200_000, 100_000, *[1000] * 200]
# Those that the check reads.
TABLES = (
    "DBS TBLS SDS SERDES COLUMNS_V2 PARTITIONS PARTITION_KEYS TABLE_PARAMS SERDE_PARAMS PARTITION_PARAMS CDS "
    "BUCKETING_COLS TAB_COL_STATS PART_COL_STATS IDXS VERSION"
)
PARAMETERS = {
    "COLUMN_STATS_ACCURATE": """'{"BASIC_STATS":"true"}'""",
    "numFiles": "5",
    "numRows": "PART_ID * 7",
    "rawDataSize": "PART_ID * 900",
    "totalSize": "PART_ID * 300",
    "transient_lastDdlTime": "1700000000 + PART_ID",
}
PARQUET_OUTPUT = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"


def fill(program: Path, folder: Path, database: Database) -> None:
    """The server makes the partitions itself. One table has a partition with an older list of columns."""
    metastore = Metastore()
    tables = [metastore.add_table(f"b.t{n}", Storage(COLUMNS), "dt string") for n in range(len(PARTITIONS_BY_TABLE))]
    metastore.add_partition(tables[0], "dt=old", Storage(COLUMNS.replace("c7 string", "c7 array<int>")))
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)
    timed([program, "snapshot", "-m", folder / "metastore.sql", "-o", folder / "metastore.db"])
    load_metastore(database, "bench", "2.3", folder / "metastore.db")
    statements, first = ["SET cte_max_recursion_depth = 1000000"], 1_000_000
    for table, partitions in zip(tables, PARTITIONS_BY_TABLE, strict=True):
        statements.append(
            "INSERT INTO PARTITIONS (PART_ID, CREATE_TIME, LAST_ACCESS_TIME, PART_NAME, SD_ID, TBL_ID) "
            f"WITH RECURSIVE n (i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {first + partitions})"
            f" SELECT i, 1700000000, 0, concat('dt=2024-', i), i, {table.id} FROM n"
        )
        first += partitions
    each = "FROM PARTITIONS p JOIN TBLS t USING (TBL_ID) JOIN SDS s ON s.SD_ID = t.SD_ID JOIN SERDES e USING (SERDE_ID)"
    pairs = " UNION ALL ".join(f"SELECT '{key}' k" for key in PARAMETERS)
    values = " ".join(f"WHEN '{key}' THEN {value}" for key, value in PARAMETERS.items())
    inserts = [
        f"SERDES (SERDE_ID, SLIB) SELECT PART_ID, e.SLIB {each}",
        "SDS (SD_ID, CD_ID, INPUT_FORMAT, IS_COMPRESSED, IS_STOREDASSUBDIRECTORIES, LOCATION, NUM_BUCKETS, "
        "OUTPUT_FORMAT, SERDE_ID) SELECT PART_ID, s.CD_ID, s.INPUT_FORMAT, 0, 0, concat(s.LOCATION, '/', PART_NAME), "
        f"-1, '{PARQUET_OUTPUT}', PART_ID {each}",
        "SERDE_PARAMS SELECT PART_ID, 'serialization.format', '1' FROM PARTITIONS",
        f"PARTITION_PARAMS SELECT STRAIGHT_JOIN PART_ID, k, CASE k {values} END FROM PARTITIONS, ({pairs}) names",
    ]
    order = {True: " ORDER BY PART_ID, k", False: " ORDER BY PART_ID"}
    later = [f"INSERT INTO {text} WHERE PART_ID >= 1000000{order['names' in text]}" for text in inserts]
    for script in (";".join(statements), *later):
        database.execute(f"SET foreign_key_checks = 0, unique_checks = 0; {script}", "bench")


def measure(program: Path, folder: Path, database: Database) -> None:
    def check() -> Run:
        run = timed([program, "check", "-m", database.url("bench"), "--depth", "metastore", "--format", "json"])
        report = json.loads(run.output)
        found = [(each["table"], each["rule"]) for each in report["findings"]]
        if found != [("b.t0", "partition-columns-stale")] or report["summary"]["partitions"] != 1_000_001:
            raise RuntimeError(f"check found {found} in {report['summary']}")
        return run

    def dump() -> Run:
        client = [f"{conda_prefix('mysql')}/bin/mysqldump", "--no-defaults", "-h", LOOPBACK, "-P", str(database.port)]
        run = timed([*client, "-uroot", "--single-transaction", "-r", folder / "dump.sql", "bench", *TABLES.split()])
        if run.code != 0:
            raise RuntimeError("mysqldump failed")
        return run

    os.environ["HIVEMEND_PASSWORD"] = database.password
    print(f"{sum(PARTITIONS_BY_TABLE):,} partitions in MySQL")
    print_ratio(in_turns({"mysqldump": dump, "check": check}, 3), "check", "mysqldump")


def main() -> None:
    program = Path(sys.argv[1]).absolute() / "hivemend"
    room = ["--innodb-buffer-pool-size=4G", "--innodb-redo-log-capacity=2G"]
    with tempfile.TemporaryDirectory() as scratch, mysql_database(Path(scratch) / "mysql", None, room) as database:
        fill(program, Path(scratch), database)
        measure(program, Path(scratch), database)


if __name__ == "__main__":
    main()
