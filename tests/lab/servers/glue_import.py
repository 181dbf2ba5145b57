"""Copies a snapshot of a Hive metastore into Glue, as a migration would."""

import base64
import sqlite3
from collections import defaultdict
from contextlib import closing
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lab.servers.glue import Glue
from lab.servers.moto import Json


def _present(**members: Any) -> Json:
    return {key: value for key, value in members.items() if value is not None}


def _decimal(text: str | None) -> Json | None:
    if text is None:
        return None
    scale = max(0, -int(Decimal(text).as_tuple().exponent))
    unscaled = int(Decimal(text).scaleb(scale)).to_bytes(17, signed=True)
    return {"UnscaledValue": base64.b64encode(unscaled).decode(), "Scale": scale}


def _statistics(row: Json) -> Json:
    if row["AVG_COL_LEN"] is not None:
        kind, data = "String", _present(AverageLength=row["AVG_COL_LEN"], MaximumLength=row["MAX_COL_LEN"])
    elif row["BIG_DECIMAL_LOW_VALUE"] is not None:
        kind, data = (
            "Decimal",
            _present(
                MinimumValue=_decimal(row["BIG_DECIMAL_LOW_VALUE"]),
                MaximumValue=_decimal(row["BIG_DECIMAL_HIGH_VALUE"]),
            ),
        )
    else:
        kind = "Long" if row["DOUBLE_LOW_VALUE"] is None else "Double"
        data = _present(MinimumValue=row[f"{kind.upper()}_LOW_VALUE"], MaximumValue=row[f"{kind.upper()}_HIGH_VALUE"])
    counts = {"NumberOfNulls": row.get("NUM_NULLS") or 0, "NumberOfDistinctValues": row.get("NUM_DISTINCTS") or 0}
    of_kind = {"Type": kind.upper(), f"{kind}ColumnStatisticsData": data | counts}
    return {
        "ColumnName": row["COLUMN_NAME"],
        "ColumnType": row["COLUMN_TYPE"],
        "AnalyzedTime": 1,
        "StatisticsData": of_kind,
    }


def import_into_glue(glue: Glue, snapshot: Path) -> None:
    with closing(sqlite3.connect(snapshot)) as database:
        database.row_factory = sqlite3.Row
        names = [row[0] for row in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        tables = {name: list(map(dict, database.execute(f'SELECT * FROM "{name}"'))) for name in names}

    @cache
    def grouped(table: str, key: str) -> dict[int, list[Json]]:
        groups = defaultdict(list)
        for row in sorted(
            tables.get(table, []), key=lambda row: (row.get("INTEGER_IDX", 0), row.get("COLUMN_NAME", ""))
        ):
            groups[row[key]].append(row)
        return groups

    def rows(table: str, key: str, owner: Json) -> list[Json]:
        return grouped(table, key)[owner[key]]

    def parameters(table: str, key: str, owner: Json) -> Json:
        return {row["PARAM_KEY"]: row["PARAM_VALUE"] or "" for row in rows(table, key, owner)}

    def storage(owner: Json) -> Json:
        (row,) = rows("SDS", "SD_ID", owner)
        (serde,) = rows("SERDES", "SERDE_ID", row)
        return _present(
            Columns=[
                _present(Name=each["COLUMN_NAME"], Type=each["TYPE_NAME"], Comment=each["COMMENT"])
                for each in rows("COLUMNS_V2", "CD_ID", row)
            ],
            Location=row["LOCATION"],
            InputFormat=row["INPUT_FORMAT"],
            OutputFormat=row.get("OUTPUT_FORMAT", "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"),
            NumberOfBuckets=max(row["NUM_BUCKETS"], 0),
            SerdeInfo=_present(
                SerializationLibrary=serde["SLIB"], Parameters=parameters("SERDE_PARAMS", "SERDE_ID", row)
            ),
            BucketColumns=[each["BUCKET_COL_NAME"] for each in rows("BUCKETING_COLS", "SD_ID", row)],
            SortColumns=[
                {"Column": each["COLUMN_NAME"], "SortOrder": each["ORDER"]} for each in rows("SORT_COLS", "SD_ID", row)
            ],
            Parameters=parameters("SD_PARAMS", "SD_ID", row),
            StoredAsSubDirectories=bool(row.get("IS_STOREDASSUBDIRECTORIES")),
        )

    for schema in tables["DBS"]:
        glue.moto.glue(
            "CreateDatabase",
            DatabaseInput=_present(
                Name=schema["NAME"], LocationUri=schema["DB_LOCATION_URI"], Description=schema["DESC"]
            ),
        )
        for table in rows("TBLS", "DB_ID", schema):
            about = {"DatabaseName": schema["NAME"], "TableName": table["TBL_NAME"]}
            made = _present(
                Name=table["TBL_NAME"],
                Owner=table.get("OWNER"),
                TableType=table["TBL_TYPE"],
                StorageDescriptor=storage(table),
                PartitionKeys=[
                    _present(Name=each["PKEY_NAME"], Type=each["PKEY_TYPE"], Comment=each.get("PKEY_COMMENT"))
                    for each in rows("PARTITION_KEYS", "TBL_ID", table)
                ],
                Parameters=parameters("TABLE_PARAMS", "TBL_ID", table),
                ViewOriginalText=table.get("VIEW_ORIGINAL_TEXT"),
                ViewExpandedText=table["VIEW_EXPANDED_TEXT"],
            )
            glue.moto.glue("CreateTable", DatabaseName=schema["NAME"], TableInput=made)
            glue.call(
                "UpdateColumnStatisticsForTable",
                **about,
                ColumnStatisticsList=map(_statistics, rows("TAB_COL_STATS", "TBL_ID", table)),
            )
            partitions = []
            for each in rows("PARTITIONS", "TBL_ID", table):
                values = [unquote(part.partition("=")[2]) for part in each["PART_NAME"].split("/")]
                partitions.append(
                    {
                        "Values": values,
                        "StorageDescriptor": storage(each),
                        "Parameters": parameters("PARTITION_PARAMS", "PART_ID", each),
                    }
                )
                glue.call(
                    "UpdateColumnStatisticsForPartition",
                    **about,
                    PartitionValues=values,
                    ColumnStatisticsList=map(_statistics, rows("PART_COL_STATS", "PART_ID", each)),
                )
            if partitions:
                glue.moto.glue("BatchCreatePartition", **about, PartitionInputList=partitions)
