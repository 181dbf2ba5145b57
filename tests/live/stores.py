"""A made-up warehouse on HDFS or in a bucket, behind a proxy, with a way to see it that is not the program's."""

import json
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count
from urllib.parse import quote, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from cluster import site
from lab.proxy import proxy
from lab.servers import azurite, gcs
from metastore_dump import ROOT
from repairing import Desk

_numbers = count()


class OnHdfs:
    def __init__(self, cluster, through_httpfs=False):
        self.cluster, self.root = cluster, f"/moves/{next(_numbers)}"
        self.port = cluster.httpfs_address if through_httpfs else cluster.http_addresses[-1]
        self.for_engines = f"hdfs://{cluster.rpc_addresses[-1]}{self.root}"

    def ask(self, method, path, query):
        api = f"http://{self.cluster.http_addresses[-1]}/webhdfs/v1"
        url = f"{api}{quote(self.root + path)}?user.name=superuser&op={query}"
        with build_opener(ProxyHandler({})).open(Request(url, method=method), timeout=60) as answer:
            return json.loads(answer.read() or "null")

    @contextmanager
    def appending(self, path, data):
        """Keeps the file open for writing, by holding back the last byte of the request."""
        query = f"/webhdfs/v1{quote(self.root + path)}?user.name=superuser&op=APPEND"
        with closing(HTTPConnection(self.cluster.http_addresses[-1], timeout=60)) as namenode:
            namenode.request("POST", query)
            target = urlsplit(namenode.getresponse().headers["Location"])
        with closing(HTTPConnection(target.netloc, timeout=60)) as datanode:
            datanode.request("POST", f"{target.path}?{target.query}", data[:-1], {"Content-Length": str(len(data))})
            time.sleep(2)
            yield
            datanode.send(data[-1:])
            assert datanode.getresponse().status == 200

    def upload(self, folder):
        self.cluster.upload(folder, self.root)

    def reached_at(self, port):
        return f"webhdfs://127.0.0.1:{port}{self.root}", {"HADOOP_USER_NAME": "superuser"}

    def tree(self):
        return self.cluster.describe(self.root)


class OnS3:
    def __init__(self, minio):
        self.minio, self.port, self.root = minio, minio.port, f"moves/{next(_numbers)}"
        self.for_engines = f"s3a://lake/{self.root}"

    def upload(self, folder):
        self.minio.upload(folder, "lake", self.root)

    def reached_at(self, port):
        keys = {"AWS_ACCESS_KEY_ID": self.minio.access_key, "AWS_SECRET_ACCESS_KEY": self.minio.secret_key}
        return f"s3a://lake/{self.root}", keys | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}"}

    def tree(self):
        return self.minio.describe("lake", self.root)


class OnEmulator:
    def __init__(self, server, folder):
        self.server, self.port, self.folder, self.root = server, server.port, folder, f"moves/{next(_numbers)}"

    def upload(self, folder):
        self.server.upload(folder, self.root)

    def reached_at(self, port, **more):
        site(self.folder / "conf", core=self.settings(port) | more)
        return f"{self.file_system}/{self.root}", {"HADOOP_CONF_DIR": str(self.folder / "conf")}

    def tree(self):
        return self.server.describe(self.root)


class OnAzure(OnEmulator):
    file_system = f"abfs://{azurite.CONTAINER}@{azurite.ACCOUNT}.dfs.core.windows.net"
    key = f"fs.azure.account.key.{azurite.ACCOUNT}.dfs.core.windows.net"

    def settings(self, port):
        return {
            "fs.azure.abfs.endpoint": f"127.0.0.1:{port}",
            "fs.azure.always.use.https": "false",
            self.key: azurite.KEY,
        }


class OnGcs(OnEmulator):
    file_system = f"gs://{gcs.BUCKET}"

    def settings(self, port):
        return {"fs.gs.storage.root.url": f"http://127.0.0.1:{port}/", "fs.gs.auth.type": "UNAUTHENTICATED"}


@contextmanager
def desk_on(store, warehouse):
    """Gives the desk, and the proxy whose `rule` may be set."""
    store.upload(warehouse.files)
    with proxy(store.port) as between:
        desk = Desk.on_snapshot(warehouse)
        desk.sandbox, desk.env = store.reached_at(between.port)
        desk.mapping = f"{ROOT}={desk.sandbox}"
        yield desk, between


def on_stores(*names, always=None):
    """The stores that are not in `always`, if that is given, count as exhaustive."""
    stores = [
        pytest.param(name, marks=[] if name in (always or [name]) else pytest.mark.exhaustive)
        for name in names or ["hdfs-2.7", "hdfs-3.3", "httpfs", "s3", "azurite", "gcs"]
    ]
    return pytest.mark.parametrize("store", stores, indirect=True)
