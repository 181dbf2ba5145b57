"""A certificate authority and one server certificate, in the formats that the servers and their clients read."""

from dataclasses import dataclass
from pathlib import Path

from lab.install import conda_prefix
from lab.processes import LOOPBACK, run


@dataclass(frozen=True)
class Certificates:
    """`ca`, `certificate` and `key` are PEM. The key has no password; the three stores share one."""

    ca: Path
    certificate: Path
    key: Path
    keystore: Path
    truststore: Path
    truststore_p12: Path
    password: str = "store-secret"


def make_certificates(home: Path) -> Certificates:
    """Each call makes a new authority, so one set does not trust another."""
    home.mkdir(parents=True, exist_ok=True)
    made = Certificates(
        ca=home / "ca.pem",
        certificate=home / "server.pem",
        key=home / "server.key",
        keystore=home / "keystore.jks",
        truststore=home / "truststore.jks",
        truststore_p12=home / "truststore.p12",
    )
    _issue(
        made.ca,
        home / "ca.key",
        "hivemend lab authority",
        ["basicConstraints=critical,CA:TRUE", "keyUsage=keyCertSign"],
    )
    extensions = [f"subjectAltName=DNS:localhost,IP:{LOOPBACK}", "extendedKeyUsage=serverAuth"]
    _issue(made.certificate, made.key, "localhost", extensions, "-CA", made.ca, "-CAkey", home / "ca.key")

    bundle = home / "keystore.p12"
    parts: list[str | Path] = ["-in", made.certificate, "-inkey", made.key, "-certfile", made.ca]
    _openssl("pkcs12", "-export", *parts, "-name", "server", "-passout", f"pass:{made.password}", "-out", bundle)
    _fill_store(made.keystore, made.password, "-importkeystore", "-srckeystore", bundle, "-srcstorepass", made.password)
    for store in (made.truststore, made.truststore_p12):
        _fill_store(store, made.password, "-importcert", "-alias", "ca", "-file", made.ca)
    return made


def _issue(certificate: Path, key: Path, name: str, extensions: list[str], *signer: str | Path) -> None:
    subject = ["-subj", f"/CN={name}", *(word for extension in extensions for word in ("-addext", extension))]
    new_key: list[str | Path] = ["-newkey", "rsa:2048", "-noenc", "-keyout", key]
    _openssl("req", "-x509", "-config", "/dev/null", "-days", "30", *subject, *new_key, *signer, "-out", certificate)


def _openssl(*arguments: str | Path) -> None:
    run([conda_prefix("security") / "bin/openssl", *arguments], timeout=60)


def _fill_store(store: Path, password: str, *action: str | Path) -> None:
    store.unlink(missing_ok=True)
    kind = "JKS" if store.suffix == ".jks" else "PKCS12"
    target: list[str | Path] = ["-keystore", store, "-storetype", kind, "-storepass", password]
    run(
        [conda_prefix("spark-3.5") / "bin/keytool", "-J-XX:TieredStopAtLevel=1", *action, "-noprompt", *target],
        timeout=60,
    )
