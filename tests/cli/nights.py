"""A warehouse whose metastore and files change from night to night, with times that the test chooses."""

import os
import random
import shutil

from metastore_dump import split_columns
from repairing import Desk

IDS = "buyer string; seller string; note string"
SWAPPED = "seller string; buyer string; note string"
DAY = 86_400
# Tables are made on day 0. Night N is at the start of day N.
EPOCH = 1_700_000_000


def at(day):
    return int(EPOCH + day * DAY)


def deals(seed, count=30):
    """Buyers and sellers look alike."""
    rng = random.Random(seed)
    return [
        {"buyer": f"U{rng.randrange(10**5, 10**6)}", "seller": f"U{rng.randrange(10**5, 10**6)}", "note": "a few words"}
        for _ in range(count)
    ]


class Nights:
    def __init__(self, warehouse):
        self.warehouse, self.written = warehouse, []

    def load(self, place, day, order="buyer seller note", name="000000_0"):
        rows = deals(f"{day} {name}")
        self.written += rows
        text = "".join("\x01".join(row.get(field, "x") for field in order.split()) + "\n" for row in rows)
        os.utime(self.warehouse.put(place, text, name), (at(day), at(day)))

    def begin(self):
        self.desk = Desk.on_snapshot(self.warehouse)
        self.desk.sql(
            f"ALTER TABLE TBLS ADD CREATE_TIME; UPDATE TBLS SET CREATE_TIME = {at(0)} + TBL_ID;"
            f"ALTER TABLE PARTITIONS ADD CREATE_TIME; UPDATE PARTITIONS SET CREATE_TIME = {at(0)}"
        )
        return self.desk

    def night(self, day):
        self.desk.sql(f"UPDATE HIVEMEND_SNAPSHOT SET COPIED_AT = {at(day)}")
        return self.desk

    def keep(self, day):
        return shutil.copy(self.night(day).metastore, self.warehouse.folder / f"night-{day}.db")

    def alter(self, table, columns, *, day=None, cascade=True):
        """With `day` it is Hive's ALTER, which leaves a stamp."""
        ((number,),) = self.desk.query("SELECT max(CD_ID) + 1 FROM COLUMNS_V2")
        rows = [f"({number}, NULL, '{n}', '{t}', {i})" for i, (n, t) in enumerate(split_columns(columns))]
        owners = " UNION ".join(
            f"SELECT SD_ID FROM {each} WHERE TBL_ID = {table.id}" for each in ("TBLS", "PARTITIONS")[: 1 + cascade]
        )
        self.desk.sql(
            f"INSERT INTO CDS VALUES ({number}); INSERT INTO COLUMNS_V2 VALUES {', '.join(rows)};"
            f"UPDATE SDS SET CD_ID = {number} WHERE SD_ID IN ({owners})"
        )
        if day is not None:
            self.desk.sql(
                f"DELETE FROM TABLE_PARAMS WHERE TBL_ID = {table.id} AND PARAM_KEY LIKE 'last_modified%';"
                f"INSERT INTO TABLE_PARAMS VALUES ({table.id}, 'last_modified_time', '{at(day)}'),"
                f"({table.id}, 'last_modified_by', 'etl')"
            )

    def lines(self, table):
        """Every row, read with plain Python by the metastore's present columns."""
        names = self.desk.query(
            "SELECT COLUMN_NAME FROM COLUMNS_V2 JOIN SDS USING (CD_ID) JOIN TBLS USING (SD_ID) "
            f"WHERE TBL_ID = {table.id} ORDER BY INTEGER_IDX"
        )
        files = [path for path in self.warehouse.path(table).rglob("0*") if "/." not in str(path)]
        return [
            {name: cell for (name,), cell in zip(names, line.split("\x01"), strict=False)}
            for path in files
            for line in path.read_text().splitlines()
        ]
