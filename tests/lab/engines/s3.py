"""Points engines at MinIO, with keys of their own so that they look for none."""

from pathlib import Path

from lab.install import conda_prefix, maven_jars
from lab.jvm import write_site
from lab.servers.minio import Minio


def s3a_jars(home: Path, minio: Minio | None) -> list[Path]:
    """Configures Hadoop's client in `home`, and gives what its class path lacks."""
    if minio is None:
        return []
    settings = {
        "endpoint": minio.endpoint,
        "endpoint.region": minio.region,
        "path.style.access": "true",
        "access.key": minio.access_key,
        "secret.key": minio.secret_key,
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
    }
    write_site(home / "core-site.xml", {f"fs.s3a.{key}": value for key, value in settings.items()})
    plugin = conda_prefix("trino-434") / "opt/trino-server/plugin/hive"
    return [*maven_jars("s3a"), *sorted(plugin.glob("aws-java-sdk-*.jar"))]


def trino_s3_settings(minio: Minio | None) -> dict[str, str]:
    if minio is None:
        return {}
    return {
        "hive.s3.endpoint": minio.endpoint,
        "hive.s3.region": minio.region,
        "hive.s3.path-style-access": "true",
        "hive.s3.aws-access-key": minio.access_key,
        "hive.s3.aws-secret-key": minio.secret_key,
    }
