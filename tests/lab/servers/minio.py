"""MinIO, as an S3 endpoint. Its virtual hosts are below s3.localhost, which curl takes for loopback."""

import hashlib
import hmac
import json
import secrets
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from lab.errors import LabError
from lab.install import conda_prefix
from lab.processes import LOOPBACK, background, free_port, is_listening, run, wait_until

OFFLINE = {
    "MINIO_UPDATE": "off",
    "MINIO_BROWSER": "off",
    "MINIO_DOMAIN": "s3.localhost",
    "MINIO_CALLHOME_ENABLE": "off",
    "MC_UPDATE": "off",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@dataclass(frozen=True)
class Minio:
    home: Path
    port: int
    stop: Callable[[], None]
    access_key: str = "administrator"
    secret_key: str = "administrator-secret"
    region: str = "us-east-1"

    @property
    def endpoint(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def upload(self, folder: Path, bucket: str, prefix: str) -> None:
        """Copies what is inside `folder`. An empty directory becomes a `dir/` marker, as Hadoop writes it."""

        def copy(path: Path) -> None:
            key = (Path(prefix.strip("/")) / path.relative_to(folder)).as_posix()
            if path.is_file():
                self._put(f"{bucket}/{key}", path.read_bytes())
            elif key != "." and not any(path.iterdir()):
                self._put(f"{bucket}/{key}/", b"")

        self._create_bucket(bucket)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(copy, [folder, *folder.rglob("*")]))

    def put(self, bucket: str, key: str, data: bytes, headers: Mapping[str, str] = {}) -> None:
        self._create_bucket(bucket)
        self._put(f"{bucket}/{key}", data, headers)

    def get(self, bucket: str, key: str) -> tuple[Mapping[str, str], bytes]:
        """Its headers, in lower case, and its bytes."""
        _, body, headers = self._request("GET", f"{bucket}/{key}")
        return headers, body

    def describe(self, bucket: str, prefix: str) -> dict[str, str]:
        """The ETag of each of the first thousand objects below a prefix."""
        listing = self._request("GET", bucket, query=f"list-type=2&prefix={quote(prefix + '/', safe='')}")[1]
        objects = ElementTree.fromstring(listing).findall("{*}Contents")
        return {each.findtext("{*}Key", "").removeprefix(prefix): each.findtext("{*}ETag", "") for each in objects}

    def user(self, policy: Mapping[str, object]) -> tuple[str, str]:
        """Adds a user who may do only what an IAM policy allows. Returns the access key and the secret key."""
        name, secret = f"user-{secrets.token_hex(4)}", secrets.token_hex(16)
        document = self.home / f"{name}.json"
        document.write_text(json.dumps({"Version": "2012-10-17", **policy}))
        self._administer("user", "add", "lab", name, secret)
        self._administer("policy", "create", "lab", name, document)
        self._administer("policy", "attach", "lab", name, "--user", name)
        return name, secret

    def _administer(self, *arguments: str | Path) -> None:
        alias = f"http://{self.access_key}:{self.secret_key}@{LOOPBACK}:{self.port}"
        env = {**OFFLINE, "MC_HOST_lab": alias, "MC_CONFIG_DIR": str(self.home / "client")}
        run([conda_prefix("minio") / "bin/mc", "admin", *arguments], timeout=60, env=env)

    def _is_ready(self) -> bool:
        return is_listening(self.port) and self._request("GET", "")[0] == HTTPStatus.OK

    def _create_bucket(self, bucket: str) -> None:
        if self._request("HEAD", bucket)[0] == HTTPStatus.NOT_FOUND:
            self._put(bucket, b"")

    def _put(self, path: str, data: bytes, headers: Mapping[str, str] = {}) -> None:
        status, reply, _ = self._request("PUT", path, data, headers=headers)
        if status != HTTPStatus.OK:
            raise LabError(f"MinIO refused {path}: {status} {reply.decode(errors='replace')}")

    def _request(
        self, method: str, path: str, data: bytes = b"", query: str = "", headers: Mapping[str, str] = {}
    ) -> tuple[int, bytes, Mapping[str, str]]:
        target = quote(f"/{path}")
        with closing(HTTPConnection(LOOPBACK, self.port, timeout=60)) as connection:
            signed = self._signed_headers(method, target, query, data, headers)
            connection.request(method, f"{target}?{query}" if query else target, data, signed)
            response = connection.getresponse()
            return response.status, response.read(), {name.lower(): value for name, value in response.getheaders()}

    def _signed_headers(
        self, method: str, target: str, query: str, data: bytes, more: Mapping[str, str]
    ) -> dict[str, str]:
        """Signature version 4. Clients that copy folders drop the empty ones, and tidy odd keys."""
        now, digest = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime()), hashlib.sha256(data).hexdigest()
        headers = {"host": f"{LOOPBACK}:{self.port}", "x-amz-content-sha256": digest, "x-amz-date": now}
        headers = dict(sorted({**headers, **more}.items()))
        names, scope = ";".join(headers), f"{now[:8]}/{self.region}/s3/aws4_request"
        request = "\n".join(
            [method, target, query, *(f"{name}:{value}" for name, value in headers.items()), "", names, digest]
        )
        statement = f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{hashlib.sha256(request.encode()).hexdigest()}"
        signature = f"AWS4{self.secret_key}".encode()
        for part in [*scope.split("/"), statement]:
            signature = hmac.digest(signature, part.encode(), "sha256")
        proof = f"Credential={self.access_key}/{scope}, SignedHeaders={names}, Signature={signature.hex()}"
        return {**headers, "authorization": f"AWS4-HMAC-SHA256 {proof}"}


@contextmanager
def minio_server(home: Path) -> Iterator[Minio]:
    home.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        minio, log = Minio(home, free_port(), stack.close), home / "server.log"
        env = {**OFFLINE, "MINIO_ROOT_USER": minio.access_key, "MINIO_ROOT_PASSWORD": minio.secret_key}
        options = [f"--address={LOOPBACK}:{minio.port}", f"--certs-dir={home / 'certificates'}"]
        command = [str(conda_prefix("minio") / "bin/minio"), "server", *options, str(home / "data")]
        process = stack.enter_context(background(command, log, env=env, stop_signal=signal.SIGKILL))
        wait_until(minio._is_ready, process, log)
        yield minio
