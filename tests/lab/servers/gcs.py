"""fake-gcs-server, as Google Cloud Storage with one bucket."""

import json
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

from lab.errors import LabError
from lab.install import go_program
from lab.processes import LOOPBACK, background, free_port, is_listening, wait_until

BUCKET = "lake"


@dataclass(frozen=True)
class Gcs:
    port: int

    def upload(self, folder: Path, prefix: str) -> None:
        """An empty directory becomes a `dir/` marker."""
        for path in [folder, *folder.rglob("*")]:
            name = (Path(prefix) / path.relative_to(folder)).as_posix()
            if path.is_file():
                self.put(name, path.read_bytes())
            elif not any(path.iterdir()):
                self.put(f"{name}/", b"")

    def put(self, name: str, data: bytes) -> None:
        self.request("POST", f"/upload/storage/v1/b/{BUCKET}/o?uploadType=media&name={quote(name, safe='')}", data)

    def describe(self, prefix: str) -> dict[str, str]:
        """The hash of each object below a prefix."""
        listing = json.loads(self.request("GET", f"/storage/v1/b/{BUCKET}/o?prefix={quote(prefix)}/"))
        return {each["name"].removeprefix(prefix): each["md5Hash"] for each in listing.get("items", [])}

    def request(self, method: str, target: str, data: bytes = b"") -> bytes:
        with closing(HTTPConnection(LOOPBACK, self.port, timeout=60)) as connection:
            connection.request(method, target, data)
            response = connection.getresponse()
            body = response.read()
        if response.status != HTTPStatus.OK:
            raise LabError(f"the GCS emulator refused {method} {target}: {response.status} {body!r}")
        return body


@contextmanager
def gcs_server(home: Path) -> Iterator[Gcs]:
    gcs, log = Gcs(free_port()), home / "server.log"
    options = ["-scheme=http", f"-host={LOOPBACK}", f"-port={gcs.port}", f"-external-url=http://{LOOPBACK}:{gcs.port}"]
    command = [str(go_program("fake-gcs-server")), *options, "-backend=memory", "-log-level=error"]
    with background(command, log, stop_signal=signal.SIGKILL) as process:
        wait_until(lambda: is_listening(gcs.port), process, log)
        gcs.request("POST", "/storage/v1/b", json.dumps({"name": BUCKET}).encode())
        yield gcs
