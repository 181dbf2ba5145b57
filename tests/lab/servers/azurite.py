"""Azurite, as the blob service of an Azure account with a flat namespace."""

import base64
import hmac
import signal
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.utils import formatdate
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

from lab.errors import LabError
from lab.install import npm_programs, tool_path
from lab.processes import LOOPBACK, background, free_port, is_listening, wait_until
from lab.servers.confine import confined_environment

ACCOUNT, CONTAINER, KEY = "account", "lake", base64.b64encode(b"a made-up key").decode()
VERSION = "2021-08-06"


def _signature(lines: list[str]) -> str:
    return base64.b64encode(hmac.digest(base64.b64decode(KEY), "\n".join(lines).encode(), "sha256")).decode()


@dataclass(frozen=True)
class Azurite:
    port: int

    def upload(self, folder: Path, prefix: str) -> None:
        """Each directory becomes an empty blob that is marked as one, as Hadoop writes it."""
        for path in [folder, *folder.rglob("*")]:
            name = (Path(prefix) / path.relative_to(folder)).as_posix()
            self.put(name, *((path.read_bytes(), {}) if path.is_file() else (b"", {"x-ms-meta-hdi_isfolder": "true"})))

    def put(self, name: str, data: bytes, headers: Mapping[str, str] = {}) -> None:
        self.request("PUT", name, {}, data, {"x-ms-blob-type": "BlockBlob", **headers})

    def describe(self, prefix: str) -> dict[str, bytes]:
        """The bytes of each blob below a prefix. A directory ends in a slash."""
        listing = self.request(
            "GET", "", {"restype": "container", "comp": "list", "prefix": f"{prefix}/", "include": "metadata"}
        )
        names = {
            each.findtext("Name", ""): "/" * bool(each.findtext("Metadata/hdi_isfolder"))
            for each in ElementTree.fromstring(listing).iter("Blob")
        }
        return {name.removeprefix(prefix) + end: self.request("GET", name) for name, end in names.items()}

    def read_only_signature(self) -> str:
        expiry = "2099-01-01T00:00:00Z"
        signed = ["rl", "", expiry, f"/blob/{ACCOUNT}/{CONTAINER}", "", "", "", VERSION, "c", *[""] * 7]
        return urlencode({"sv": VERSION, "sr": "c", "sp": "rl", "se": expiry, "sig": _signature(signed)})

    def request(
        self, method: str, name: str, query: Mapping[str, str] = {}, data: bytes = b"", headers: Mapping[str, str] = {}
    ) -> bytes:
        path = quote(f"/{ACCOUNT}/{CONTAINER}/{name}".rstrip("/"))
        own = {"x-ms-date": formatdate(usegmt=True), "x-ms-version": VERSION, **headers}
        lines = [method, "", "", str(len(data) or ""), *[""] * 8, *(f"{key}:{own[key]}" for key in sorted(own))]
        lines += [f"/{ACCOUNT}{path}", *(f"{key}:{query[key]}" for key in sorted(query))]
        with closing(HTTPConnection(LOOPBACK, self.port, timeout=60)) as connection:
            connection.request(
                method,
                f"{path}?{urlencode(query)}",
                data,
                own | {"Authorization": f"SharedKey {ACCOUNT}:{_signature(lines)}"},
            )
            response = connection.getresponse()
            body = response.read()
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise LabError(f"Azurite refused {method} {name}: {response.status} {body!r}")
        return body


@contextmanager
def azurite_server(home: Path) -> Iterator[Azurite]:
    azurite, log = Azurite(free_port()), home / "server.log"
    options = ["--inMemoryPersistence", "--skipApiVersionCheck", "--disableTelemetry", "--silent"]
    command = [str(npm_programs("azurite") / "azurite-blob"), "--blobHost", LOOPBACK, "--blobPort", str(azurite.port)]
    env = {**confined_environment(), **tool_path("npm"), "AZURITE_ACCOUNTS": f"{ACCOUNT}:{KEY}"}
    with background([*command, *options], log, env=env, stop_signal=signal.SIGKILL) as process:
        wait_until(lambda: is_listening(azurite.port), process, log)
        azurite.request("PUT", "", {"restype": "container"})
        yield azurite
