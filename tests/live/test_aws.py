"""S3 and AWS's credentials, as sites configure them."""

import json

import pytest

from cluster import IMPATIENT, check, daily_table, reasons, site
from harness import alarms, finding
from lab.proxy import proxy
from lab.servers.moto import ACCOUNT
from lab.servers.token_service import token_service
from metastore_dump import ROOT
from moving import CLEAN, orphans
from repairing import Desk
from repairing import reasons as declined

ROLE = f"arn:aws:iam::{ACCOUNT}:role/reader"
MADE_UP = {"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up"}


def signed_with(relay, text):
    return relay.requests and all(text.encode() in each for each in relay.requests if b"HTTP/1.1" in each)


@pytest.fixture
def read_through(minio, warehouse, tmp_path):
    """Checks a table of three files in MinIO, and gives the proxy that saw it."""
    daily_table(warehouse)
    minio.upload(warehouse.files, "lake", tmp_path.name)

    def read(settings={}, env={}, rule=lambda request: None, host="127.0.0.1"):  # noqa: B006
        with proxy(minio.port, rule) as relay:
            keys = {"fs.s3a.access.key": minio.access_key, "fs.s3a.secret.key": minio.secret_key}
            conf = site(tmp_path / "conf", core={"fs.s3a.endpoint": f"http://{host}:{relay.port}"} | keys | settings)
            report = check("-m", warehouse.dump(), "--map", f"{ROOT}=s3a://lake/{tmp_path.name}", *conf, env=env)
        assert (report["summary"]["files"], report["not_checked"]) == (3, [])
        return relay

    return read


def test_virtual_hosts_are_the_default_as_in_hadoop(read_through):
    assert signed_with(read_through(host="s3.localhost"), "lake.s3.localhost")
    assert signed_with(read_through({"fs.s3a.path.style.access": "true"}, host="s3.localhost"), " /lake")


def test_the_requester_pays_only_where_the_site_says_so(read_through):
    assert read_through().count(b"request-payer") == 0
    assert signed_with(
        read_through({"fs.s3a.bucket.lake.requester.pays.enabled": "true"}), "x-amz-request-payer: requester"
    )


def test_a_bucket_in_another_region_is_followed_there(read_through):
    moved = b"HTTP/1.1 301 Moved\r\nx-amz-bucket-region: eu-north-1\r\nContent-Length: 0\r\n\r\n"
    relay = read_through(
        env={"AWS_REGION": "us-west-2"}, rule=lambda request: None if b"/eu-north-1/s3" in request else moved
    )
    assert relay.count(b"/us-west-2/s3") == 1


@pytest.fixture
def in_moto(moto, warehouse):
    """Uploads the made-up warehouse to a new bucket. `headers` gives those of each file."""

    def upload(headers=lambda path: {}):
        moto.reset()
        moto.send("s3", "PUT", "/lake")
        for path in warehouse.files.rglob("*"):
            if path.is_file():
                moto.send("s3", "PUT", f"/lake/w/{path.relative_to(warehouse.files)}", path.read_bytes(), headers(path))
        desk = Desk.on_snapshot(warehouse, "athena-3,trino-434")
        desk.sandbox, desk.mapping, desk.env = (
            "s3://lake/w",
            f"{ROOT}=s3://lake/w",
            MADE_UP | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{moto.port}"},
        )
        return desk

    return upload


@pytest.mark.parametrize("way", ["site role", "profile role", "web identity", "container"])
def test_temporary_credentials_sign_each_request(moto, in_moto, warehouse, tls, tmp_path, way):
    daily_table(warehouse)
    desk = in_moto()
    (tmp_path / "token").write_text("a-web-token")
    (tmp_path / "config").write_text(
        f"[profile base]\naws_access_key_id=a\naws_secret_access_key=b\n"
        f"[profile job]\nrole_arn={ROLE}\nsource_profile=base\n"
    )
    with token_service(None if way in ("container", "site role") else tls) as tokens, proxy(moto.port) as relay:
        role = {
            "fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider",
            "fs.s3a.assumed.role.arn": ROLE,
        }
        env = {
            "site role": MADE_UP
            | {
                "HADOOP_CONF_DIR": site(
                    tmp_path / "conf", core=role | {"fs.s3a.assumed.role.sts.endpoint": tokens.url}
                )[1]
            },
            "profile role": {"AWS_PROFILE": "job", "AWS_CONFIG_FILE": tmp_path / "config"},
            "web identity": {"AWS_WEB_IDENTITY_TOKEN_FILE": tmp_path / "token", "AWS_ROLE_ARN": ROLE},
            "container": {"AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{tokens.url}/credentials"},
        }[way]
        desk.env = env | {
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{relay.port}",
            "AWS_ENDPOINT_URL_STS": tokens.url,
            "AWS_REGION": "us-east-1",
            "HOME": tmp_path,
        }
        report = desk.check("--ca-file", tls.ca)
        assert (report["summary"]["files"], report["not_checked"]) == (3, [])
        assert signed_with(relay, f"Credential={tokens.KEY}/") and signed_with(relay, tokens.TOKEN)
        assert len(tokens.requests) == 1 and (way == "container" or "role%2Freader" in tokens.requests[0])


def test_a_role_that_cannot_be_assumed_is_named(in_moto, warehouse, tmp_path):
    daily_table(warehouse)
    role = {
        "fs.s3a.aws.credentials.provider": "AssumedRoleCredentialProvider",
        "fs.s3a.assumed.role.arn": ROLE,
        "fs.s3a.assumed.role.sts.endpoint": "http://127.0.0.1:1",
    }
    done = in_moto().run("check", *site(tmp_path / "conf", core=role), *IMPATIENT)
    assert done.returncode == 2 and ROLE in done.stderr


def test_archived_objects_are_found_and_never_moved(in_moto, warehouse):
    daily_table(warehouse)
    orphans(warehouse)
    desk = in_moto(lambda path: {"x-amz-storage-class": "GLACIER"} if "dt=1" in str(path) else {})
    report = desk.check("shop.orders")
    found = finding(report, "file-archived")
    assert alarms(report) == [("shop.orders", "file-archived")] and found["partitions"] == ["dt=1"]
    assert found["engines"] == {"athena-3": "missing-rows", "trino-434": "fails"} and "archived" in reasons(report)
    assert len(desk.rows("shop.orders", "athena-3")) == 4
    desk.renew_snapshot()
    assert "is archived" in declined(desk.plan(*CLEAN, "--older-than", 0))


@pytest.mark.parametrize("keeps_versions", [False, True])
def test_purge_says_what_a_versioned_bucket_keeps(moto, in_moto, warehouse, keeps_versions):
    orphans(warehouse)
    desk = in_moto()
    if keeps_versions:
        moto.send(
            "s3",
            "PUT",
            "/lake?versioning",
            b"<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>",
        )
    desk.renew_snapshot()
    desk.plan(*CLEAN, "--older-than", 0)
    desk.apply("--offline")
    assert ("versioned bucket" in desk.purge("--dry-run")) == keeps_versions
    report = json.loads(desk.run("purge", "last", "--yes", "--retention", 0, "--format", "json").stdout)
    assert (report["bytes"], report["bytes_freed"]) == (11, 0 if keeps_versions else 11)
