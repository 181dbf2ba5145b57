"""Directories beside the table: some dead, and some live in one of the ways that a directory can be."""

import json
from urllib.parse import quote

from harness import EXTERNAL
from metastore_dump import ROOT, Storage

HOME = f"{ROOT}/shop.db"


class References:
    def __init__(self, warehouse, random):
        self.warehouse, self.random, self.made = warehouse, random, 0
        self.dead = [self.fill(f"dropped{number}") for number in range(random.randint(1, 2))]
        self.live = []
        ways = [self.view, self.parameter, self.pattern, self.manifest, self.table_format, self.alias, self.state]
        for number in range(random.randint(2, 5)):
            name = f"raw{number}{random.choice(['', '.v1', '_2024', '-a', '.parquet'])}"
            self.live.append(self.fill(name))
            random.choice(ways)(name)

    def fill(self, name):
        return self.warehouse.put(f"{HOME}/{name}", "a\n", self.random.choice(["part-00000", "dt=1/000000_0"]))

    def table(self, **options):
        self.made += 1
        return self.warehouse.table(f"shop.other{self.made}", "id string", **options)

    def spelling(self, name):
        host = self.random.choice(["hdfs://nameservice1", "hdfs://old-nn:8020", "viewfs://fed", "", "alluxio://m/mnt"])
        return f"{host}/user/hive/warehouse/shop.db/{name}{self.random.choice(['', '/', '/part-00000'])}"

    def view(self, name):
        self.made += 1
        text = f"SELECT id FROM parquet.`{self.spelling(name)}` WHERE id > 1/2"
        self.warehouse.add_table(f"shop.view{self.made}", Storage("id string"), view=text)

    def parameter(self, name):
        path = self.spelling(name)
        texts = [json.dumps({"in": [path]}), json.dumps(json.dumps(path)).replace("/", "\\/"), f"a=1;dict={path};b=2"]
        texts += [f"/tmp/x {path}", f"copied from {path.rstrip('/')}.", "url=" + quote(path, safe="")]
        self.table(parameters={"team.inputs": self.random.choice(texts)})

    def pattern(self, name):
        start = name[:4]
        pattern = self.random.choice([f"{start}*/part-*", f"{{x,{name}}}", f"{start}${{suffix}}/", f"?{name[1:]}"])
        self.table(parameters={"storage.location.template": f"{HOME}/{pattern}"})

    def manifest(self, name):
        table = self.table(file_format="symlink")
        self.warehouse.put(table, self.spelling(name) + "\n", "manifest")

    def table_format(self, name, path=None):
        path = path or f"{HOME}/{name}"
        provider, file, text = self.random.choice(
            [
                ("delta", "_delta_log/0.json", json.dumps({"add": {"path": f"{path}/part-00000"}})),
                ("hudi", ".hoodie/hoodie.properties", "hoodie.bootstrap.base.path=" + path.replace(":", "\\:")),
                (
                    "paimon",
                    "schema/schema-0",
                    json.dumps({"options": {"data-file.external-paths": f"s3://b/x,{path}"}}),
                ),
                ("iceberg", "metadata/v1.metadata.json", json.dumps({"properties": {"write.data.path": path}})),
            ]
        )
        is_registered = self.random.random() < 0.6
        place = self.table(parameters=EXTERNAL | {"spark.sql.sources.provider": provider}) if is_registered else None
        self.live.append(self.warehouse.put(place or f"{HOME}/unregistered_{name}", text + "\n", file))

    def alias(self, name):
        host = self.random.choice(["alluxio://m/wh", "hdfs://router/user/hive/warehouse", "jfs://volume"])
        self.table(location=f"{host}/shop.db/{name}", parameters=EXTERNAL)

    def state(self, name):
        files = [("offsets/0", "v1"), ("chk-5/_metadata", "x"), ("udf.jar", "PK"), ("weights", b"\x80\x04\x00\x00\x01")]
        file, content = self.random.choice(files)
        self.warehouse.put(f"{HOME}/{name}", content, file)
