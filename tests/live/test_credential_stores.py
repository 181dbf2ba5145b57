"""Passwords that Hadoop's own command has put into a JCEKS store."""

from cluster import check, credential_store, refusal, site, verdicts
from metastore_dump import ROOT

NO_PASSWORD = {"HIVEMEND_PASSWORD": ""}


def test_the_databases_password_and_a_buckets_keys_come_from_the_store(corpus_in, minio, expected, tmp_path):
    server, name = corpus_in("mysql", "2.3")
    own = {"HADOOP_CREDSTORE_PASSWORD": "the store's own"}
    secrets = {
        "javax.jdo.option.ConnectionPassword": server.password,
        "fs.s3a.access.key": minio.access_key,
        "fs.s3a.bucket.lake.secret.key": minio.secret_key,
    }
    core = credential_store(tmp_path, secrets, own) | {"fs.s3a.endpoint": minio.endpoint}
    hive = {"javax.jdo.option.ConnectionURL": server.jdbc_url(name), "javax.jdo.option.ConnectionUserName": "reader"}
    conf, mapping = site(tmp_path / "conf", core=core, hive=hive), ("--map", f"{ROOT}=s3a://lake/corpus")
    assert verdicts(check(*conf, *mapping, env=NO_PASSWORD | own)) == expected
    assert "HADOOP_CREDSTORE_PASSWORD" in refusal(*conf, env=NO_PASSWORD)
    (tmp_path / "conf/store.txt").write_text("the store's own\n")
    site(tmp_path / "conf", core=core | {"hadoop.security.credstore.java-keystore-provider.password-file": "store.txt"})
    assert check(*conf, "--depth", "metastore", env=NO_PASSWORD)["summary"]["tables"] > 100

    whole = (tmp_path / "secrets.jceks").read_bytes()
    for size in range(0, len(whole) - 20, 97):
        (tmp_path / "secrets.jceks").write_bytes(whole[:size])
        assert "the credential store jceks://file" in refusal(*conf, env=NO_PASSWORD)

    site(tmp_path / "conf", core={"hadoop.security.credential.provider.path": "jceks://hdfs/secrets.jceks"})
    assert "only a local store is read" in refusal(*conf, env=NO_PASSWORD)
    assert check(*conf, "--depth", "metastore")["summary"]["tables"] > 100
