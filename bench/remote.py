"""Times `check` of S3 and WebHDFS, with and without a delay. Usage: remote.py BUILD_FOLDER DATA_FOLDER [STORE...]."""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from generated import Generated
from lab.jvm import use_full_speed
from lab.proxy import proxy
from lab.servers.hdfs import hdfs_cluster
from lab.servers.minio import minio_server
from metastore_dump import ROOT
from sized import sized
from timing import Run, in_turns

DELAY, IN_FLIGHT = 0.02, 64
SETTLING_SECONDS = 61  # The cache trusts nothing younger.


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


def changed_only(build: Path, scratch: Path) -> None:
    """One partition in a hundred gains a file between two checks."""
    with sized(build, "partitions", 10_000) as warehouse, hdfs_cluster("3.3", scratch, httpfs=True) as cluster:
        cluster.upload(warehouse.files, "/bench")
        time.sleep(SETTLING_SECONDS)

        with proxy(str(cluster.httpfs_address)) as between:

            def requests(*options: str) -> int:
                before, mapping = len(between.requests), f"{ROOT}=webhdfs://127.0.0.1:{between.port}/bench"
                command = ("check", "-m", str(warehouse.snapshot), "--map", mapping, "--format", "json", *options)
                files.append(json.loads(warehouse.run_alone(*command).output)["coverage"]["files_read"])
                return len(between.requests) - before

            files: list[int] = []
            first = requests()
            for path in sorted(warehouse.files.rglob("000000_0"))[::100]:
                later = scratch / "later" / path.relative_to(warehouse.files).with_name("000001_0")
                later.parent.mkdir(parents=True)
                later.hardlink_to(path)
            cluster.upload(scratch / "later", "/bench")
            changed, cached = requests("--changed-only"), requests()
    if files != [10_000, 10_100, 10_100]:
        raise RuntimeError(f"the checks judged {files} files")
    print(f"--changed-only: {changed} requests")
    print(f"  {changed / first:.1%} of a first check's, {changed / cached:.1%} of a cached check's")


def main(build: str, data: str, stores: Sequence[str]) -> None:
    warehouse = Generated(Path(build).absolute(), Path(data).absolute(), "remote")
    for store in stores or ("s3", "webhdfs", "changed-only"):
        with tempfile.TemporaryDirectory() as scratch:
            if store == "changed-only":
                changed_only(warehouse.build, Path(scratch))
                continue
            print(f"{store}: {warehouse.expected['files']:,} files", flush=True)
            (on_s3 if store == "s3" else on_hdfs)(warehouse, Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
