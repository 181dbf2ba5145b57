"""What the tests of Glue share."""

from lab.servers.glue_import import import_into_glue
from metastore_dump import ROOT
from repairing import THREE_ENGINES, Desk

GLUE = "glue://us-east-1"
WRITES = ("Create", "Update", "Delete")


def at(server):
    return {
        "AWS_ENDPOINT_URL_GLUE": f"http://127.0.0.1:{server.port}",
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": "made-up",
    }


def is_write(operation):
    return any(verb in operation for verb in WRITES)


def desk_on_glue(glue, warehouse, engines=THREE_ENGINES):
    import_into_glue(glue, Desk.on_snapshot(warehouse).metastore)
    return Desk(warehouse.folder, GLUE, f"{ROOT}={warehouse.files}", engines, at(glue))


def edit_table(glue, name, edit):
    """As another client would. moto keeps any member, so this can set those that only Glue sets."""
    database, short = name.split(".")
    table = glue.moto.glue("GetTable", DatabaseName=database, Name=short)["Table"]
    table = {
        key: value
        for key, value in table.items()
        if key not in ("CreateTime", "UpdateTime", "VersionId", "CatalogId", "DatabaseName")
    }
    edit(table)
    glue.moto.glue("UpdateTable", DatabaseName=database, TableInput=table)


def edit_partition(glue, name, value, edit):
    about = dict(zip(("DatabaseName", "TableName"), name.split("."), strict=True))
    found = glue.moto.glue("GetPartition", **about, PartitionValues=[value])["Partition"]
    partition = {key: found[key] for key in found.keys() - {"DatabaseName", "TableName", "CreationTime"}}
    edit(partition)
    glue.moto.glue("UpdatePartition", **about, PartitionValueList=[value], PartitionInput=partition)


def add_partitions(glue, name, count):
    """Quicker than through a dump. They have the table's columns, and no files."""
    database, short = name.split(".")
    storage = glue.moto.glue("GetTable", DatabaseName=database, Name=short)["Table"]["StorageDescriptor"]
    partitions = [
        {"Values": [str(n)], "StorageDescriptor": storage | {"Location": f"{storage['Location']}/dt={n}"}}
        for n in range(count)
    ]
    glue.moto.glue("BatchCreatePartition", DatabaseName=database, TableName=short, PartitionInputList=partitions)
