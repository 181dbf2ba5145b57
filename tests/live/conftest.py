"""Real servers, each started when a test first needs it and shared by the rest."""

import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from cluster import CORPUS, DATABASE_ONLY, check, verdicts
from harness import DATA, Warehouse
from iceberg import TRINO, Lake
from lab.engines import start_engine
from lab.engines.spark import spark
from lab.engines.trino import trino_on
from lab.servers.azurite import azurite_server
from lab.servers.databases import database_server
from lab.servers.gcs import gcs_server
from lab.servers.glue import glue_before
from lab.servers.hdfs import hdfs_cluster
from lab.servers.kdc import kdc_server
from lab.servers.metastore import Metastore
from lab.servers.metastore_schema import load_metastore
from lab.servers.minio import minio_server
from lab.servers.moto import moto_server
from lab.servers.thrift import thrift_server
from lab.servers.tls import make_certificates
from readers import corpus_at
from repairing import THREE_ENGINES, Desk
from replay import Recording
from routes import Route, Stage
from stores import OnAzure, OnGcs, OnHdfs, OnS3

WAREHOUSE = "/user/hive/warehouse"


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path)


@pytest.fixture(scope="session")
def servers():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return Recording(Path(os.environ["HIVEMEND"]), DATA / "corpus", tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def expected(corpus):
    """What the corpus gives from its dump and local files."""
    report = check("-m", corpus.metastore, "--map", corpus.mapping)
    assert report["complete"] and report["summary"]["errors"] > 50
    return verdicts(report)


@pytest.fixture(scope="session")
def visible(corpus):
    """The part of that which Thrift can show."""
    return verdicts(check("-m", corpus.metastore, "--map", corpus.mapping), DATABASE_ONLY)


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="session")
def kdc(servers, tmp_path_factory):
    return servers.enter_context(kdc_server(tmp_path_factory.mktemp("kdc")))


@pytest.fixture(scope="session")
def database(servers, tmp_path_factory, tls):
    return cache(lambda kind: servers.enter_context(database_server(kind, tmp_path_factory.mktemp(kind), tls)))


@pytest.fixture(scope="session")
def corpus_in(database):
    """Gives the server and the name of a database that holds the corpus, and that no test changes."""

    @cache
    def load(kind, version):
        name = "corpus_" + version.replace(".", "_")
        load_metastore(database(kind), name, version, CORPUS)
        return database(kind), name

    return load


@pytest.fixture(scope="session")
def corpus_thrift(servers, tmp_path_factory, corpus_in):
    @cache
    def start(version):
        home = tmp_path_factory.mktemp("thrift")
        return servers.enter_context(thrift_server(version, home, *corpus_in("mysql", version)))

    return start


@pytest.fixture(scope="session")
def stage(servers, tmp_path_factory, database):
    """Gives a metastore that tests may fill and change, with its server running."""

    @cache
    def start(kind, version, name="stage", **settings):
        server, name = database(kind), f"{name}_{version.replace('.', '_')}"
        load_metastore(server, name, version, CORPUS)
        started = thrift_server(version, tmp_path_factory.mktemp(name), server, name, settings=settings)
        return Stage(server, name, servers.enter_context(started))

    return start


@pytest.fixture
def route(request, stage, tmp_path):
    """By its name in routes.ROUTES."""
    return Route(request.param, stage, tmp_path)


@pytest.fixture(scope="session")
def hdfs(servers, tmp_path_factory, corpus):
    """Clusters that hold the corpus. Hadoop 3 has two NameNodes and HttpFS, and lists 7 entries to a page."""

    @cache
    def start(version):
        options = {"ha": True, "httpfs": True, "settings": {"dfs.ls.limit": "7"}} if version == "3.3" else {}
        cluster = servers.enter_context(hdfs_cluster(version, tmp_path_factory.mktemp("hdfs"), **options))
        cluster.upload(corpus.files, WAREHOUSE)
        return cluster

    return start


@pytest.fixture(scope="session")
def minio(servers, tmp_path_factory, corpus):
    server = servers.enter_context(minio_server(tmp_path_factory.mktemp("minio")))
    server.upload(corpus.files, "lake", "corpus")
    return server


@pytest.fixture(scope="session")
def azurite(servers, tmp_path_factory):
    return servers.enter_context(azurite_server(tmp_path_factory.mktemp("azurite")))


@pytest.fixture(scope="session")
def gcs(servers, tmp_path_factory):
    return servers.enter_context(gcs_server(tmp_path_factory.mktemp("gcs")))


@pytest.fixture(scope="session")
def moto(servers, tmp_path_factory):
    return servers.enter_context(moto_server(tmp_path_factory.mktemp("moto")))


@pytest.fixture(scope="session")
def glue_server(servers, moto):
    return servers.enter_context(glue_before(moto))


@pytest.fixture
def glue(glue_server):
    """An empty catalog."""
    glue_server.reset()
    return glue_server


@pytest.fixture(scope="session")
def reading(stage):
    """Hive 2.3 and Spark cannot talk to a Hive 4 server, so every repaired metastore is copied behind this one."""
    return stage("mysql", "2.3", "reading", **{"hive.metastore.disallow.incompatible.col.type.changes": "false"})


@pytest.fixture(scope="session")
def engines(servers, reading, minio, tmp_path_factory):
    folder = tmp_path_factory.mktemp("engines")
    metastore = Metastore(reading.thrift.port, folder / "warehouse", reading.server, minio)
    return {name: servers.enter_context(start_engine(name, folder, metastore)) for name in THREE_ENGINES.split(",")}


@pytest.fixture(scope="module")
def lake(reading, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lake")
    metastore = Metastore(reading.thrift.port, folder / "warehouse", reading.server)
    with (
        spark("spark-3.5", folder / "spark", metastore, with_iceberg=True) as with_spark,
        trino_on(TRINO, folder / "trino", {"hive.metastore.uri": metastore.uri}, with_iceberg=True) as trino,
    ):
        yield Lake(reading, with_spark, trino)


@pytest.fixture
def local_corpus(corpus, tmp_path):
    """A copy of the files, and a snapshot whose locations lead to it, so that servers could harm them."""
    files = shutil.copytree(corpus.files, tmp_path / "warehouse")
    return files, corpus_at(f"file:{files}", tmp_path / "corpus.db")


@pytest.fixture
def store(request):
    if request.param in ("azurite", "gcs"):
        kind = OnAzure if request.param == "azurite" else OnGcs
        return kind(request.getfixturevalue(request.param), request.getfixturevalue("tmp_path"))
    if request.param == "s3":
        return OnS3(request.getfixturevalue("minio"))
    return OnHdfs(
        request.getfixturevalue("hdfs")("2.7" if request.param == "hdfs-2.7" else "3.3"), request.param == "httpfs"
    )


@pytest.fixture
def desk(reading, local_corpus, tmp_path):
    """On the metastore that the engines read, filled with the corpus."""
    reading.fill(local_corpus[1])
    return Desk(tmp_path / "desk", reading.thrift.uri)
