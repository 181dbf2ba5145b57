"""Installs ahead of time what `make test-live` would install on first use, so that CI can do it while it compiles."""

from lab import install


def install_for_live_tests() -> None:
    for name in ("mysql", "postgresql", "security", "minio", "spark-2.4", "spark-3.5", "trino-434", "checkers"):
        install.conda_prefix(name)
    for name in ("metastore-3.1", "metastore-4.0"):
        install.distribution(name)
    for name in ("jdbc", "hive-1.2-extras", "hive-2.3-extras", "listener", "s3a", "hadoop-2.7", "hadoop-3.3", "sarif"):
        install.maven_jars(name)
    install.conda_prefix("moto")
    install.conda_prefix("pyiceberg")
    install.maven_jars("iceberg")
    install.npm_programs("azurite")
    install.go_program("fake-gcs-server")
    for name in install.DEBIAN_PACKAGES:
        install.debian_root(name)
