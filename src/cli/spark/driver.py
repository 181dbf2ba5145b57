"""Runs hivemend on Spark's executors. hivemend submits it, with a folder that holds job.json.

It runs in the cluster's own Python, which may be 3.6.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zlib

from pyspark import SparkConf, SparkContext, SparkFiles

BUNDLE = "hivemend-bundle.tar"


def unpacked() -> str:
    """Once for each executor. Tasks may race, and the first rename wins."""
    home = os.path.join(SparkFiles.getRootDirectory(), "hivemend-bundle")
    if not os.path.isdir(home):
        scratch = tempfile.mkdtemp(dir=SparkFiles.getRootDirectory())
        with tarfile.open(SparkFiles.get(BUNDLE)) as bundle:
            bundle.extractall(scratch)
        try:
            os.rename(scratch, home)
        except OSError:
            shutil.rmtree(scratch)
    return os.path.abspath(home)


def run(task: str) -> bytes:
    home = unpacked()
    command = [os.path.join(home, "bin/hivemend"), "task"]
    done = subprocess.Popen(command, cwd=home, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    output, errors = done.communicate(task.encode())
    if done.returncode != 0:
        raise RuntimeError(f"hivemend exited with {done.returncode}: {errors.decode(errors='replace')}")
    return zlib.compress(output, 1)


def main(folder: str) -> None:
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        job = json.load(file)
    with tarfile.open(os.path.join(folder, BUNDLE), "w", dereference=True) as bundle:
        for name, path in job["files"].items():
            bundle.add(path, name)
    conf = SparkConf().setIfMissing("spark.driver.maxResultSize", "0")
    with SparkContext(conf=conf) as spark:
        spark.addFile("file://" + os.path.join(folder, BUNDLE))
        results = spark.parallelize(job["tasks"], len(job["tasks"])).map(run).collect()
    for number, result in enumerate(results):
        with open(os.path.join(folder, f"result-{number}"), "wb") as out:
            out.write(zlib.decompress(result))


if __name__ == "__main__":
    main(sys.argv[1])
