"""Times `check` of S3 and WebHDFS, with and without a delay. Usage: remote.py BUILD_FOLDER DATA_FOLDER [STORE...]."""

import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from generated import Generated
from lab.jvm import use_full_speed
from lab.proxy import proxy
from lab.servers.hdfs import hdfs_cluster
from lab.servers.minio import minio_server
from timing import Run, in_turns

DELAY, IN_FLIGHT = 0.02, 64


def measure(warehouse: Generated, port: int | str, reach: Callable[[int], str]) -> None:
    requests = []

    def check(delay: float) -> Run:
        with proxy(port, delay=delay) as between:
            run = warehouse.check("--no-cache", "--max-requests", str(IN_FLIGHT), files=reach(between.port))
        requests.append(len(between.requests))
        return run

    runs = in_turns({"no delay": partial(check, 0), "delayed": partial(check, DELAY)}, 3)
    direct, delayed = (requests[-1] / statistics.median(run.wall for run in each) for each in runs.values())
    limit = min(IN_FLIGHT / DELAY, direct)
    print(f"  {requests[-1] / warehouse.expected['files']:.3f} delayed requests a file")
    print(f"  {delayed:.0f} requests a second, and {direct:.0f} with no delay: {delayed / limit:.0%} of the limit")


def on_s3(warehouse: Generated, scratch: Path) -> None:
    with minio_server(scratch) as minio:
        minio.upload(warehouse.files, "lake", "bench")
        os.environ.update(AWS_ACCESS_KEY_ID=minio.access_key, AWS_SECRET_ACCESS_KEY=minio.secret_key)

        def reach(port: int) -> str:
            os.environ["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{port}"
            return "s3a://lake/bench"

        measure(warehouse, minio.port, reach)


def on_hdfs(warehouse: Generated, scratch: Path) -> None:
    """Through HttpFS every request passes the proxy. A NameNode would send reads round it, to a DataNode."""
    use_full_speed()
    with hdfs_cluster("3.3", scratch, httpfs=True) as cluster:
        cluster.upload(warehouse.files, "/bench")
        measure(warehouse, str(cluster.httpfs_address), lambda port: f"webhdfs://127.0.0.1:{port}/bench")


def main(build: str, data: str, stores: Sequence[str]) -> None:
    warehouse = Generated(Path(build).absolute(), Path(data).absolute(), "remote")
    for store in stores or ("s3", "webhdfs"):
        print(f"{store}: {warehouse.expected['files']:,} files", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            (on_s3 if store == "s3" else on_hdfs)(warehouse, Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
