"""moto, as Glue, STS and an S3 that has storage classes and versions."""

import json
import signal
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from lab.errors import LabError
from lab.install import conda_prefix
from lab.processes import LOOPBACK, background, free_port, is_listening, wait_until
from lab.servers.confine import confined_environment

ACCOUNT, REGION = "123456789012", "us-east-1"

type Json = dict[str, Any]


@dataclass(frozen=True)
class Moto:
    port: int

    def send(
        self,
        service: str,
        method: str,
        path: str,
        body: bytes = b"",
        headers: Mapping[str, str] = {},
        region: str = REGION,
    ) -> tuple[int, bytes]:
        """moto reads the service and the region from a signature, and does not check it."""
        signature = f"AWS4-HMAC-SHA256 Credential=lab/20260101/{region}/{service}/aws4_request, Signature=0"
        with closing(HTTPConnection(LOOPBACK, self.port, timeout=300)) as connection:
            connection.request(
                method, path, body, {"Authorization": signature, "Content-Type": "application/octet-stream", **headers}
            )
            response = connection.getresponse()
            return response.status, response.read()

    def try_glue(self, operation: str, request: Json, region: str = REGION) -> tuple[int, Json]:
        """moto ignores CatalogId, and keeps a catalog for each account that this header names."""
        headers = {
            "X-Amz-Target": f"AWSGlue.{operation}",
            "x-moto-account-id": request.get("CatalogId", ACCOUNT),
            "Content-Type": "application/x-amz-json-1.1",
        }
        status, body = self.send("glue", "POST", "/", json.dumps(request).encode(), headers, region)
        return status, json.loads(body) if body.startswith(b"{") else {}

    def glue(self, operation: str, **request: Any) -> Json:
        status, reply = self.try_glue(operation, request)
        if status != HTTPStatus.OK:
            raise LabError(f"moto refused {operation}: {status} {reply}")
        return reply

    def reset(self) -> None:
        self.send("", "POST", "/moto-api/reset")


@contextmanager
def moto_server(home: Path) -> Iterator[Moto]:
    moto, log = Moto(free_port()), home / "server.log"
    command = [str(conda_prefix("moto") / "bin/moto_server"), "-H", LOOPBACK, "-p", str(moto.port)]
    env = {**confined_environment(), "AWS_EC2_METADATA_DISABLED": "true"}
    with background(command, log, env=env, stop_signal=signal.SIGKILL) as process:
        wait_until(lambda: is_listening(moto.port), process, log)
        yield moto
