"""Hands made-up credentials to anyone, in the forms of STS, a container's agent and Microsoft's login."""

import json
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lab.processes import LOOPBACK
from lab.servers.tls import Certificates

EXPIRY = "2099-01-01T00:00:00Z"


class TokenService(ThreadingHTTPServer):
    KEY, TOKEN = "TEMPORARY", "a-session-token"

    def __init__(self, tls: Certificates | None) -> None:
        super().__init__((LOOPBACK, 0), Handler)
        self.url = f"{'https' if tls else 'http'}://localhost:{self.server_address[1]}"
        self.requests: list[str] = []
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tls.certificate, tls.key)
            self.socket = context.wrap_socket(self.socket, server_side=True)


class Handler(BaseHTTPRequestHandler):
    server: TokenService

    def do_GET(self) -> None:
        self.answer(
            "",
            json.dumps(
                {
                    "AccessKeyId": self.server.KEY,
                    "SecretAccessKey": "s",
                    "Token": self.server.TOKEN,
                    "Expiration": EXPIRY,
                }
            ),
        )

    def do_POST(self) -> None:
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if "oauth2" in self.path:
            return self.answer(form, json.dumps({"access_token": self.server.TOKEN, "expires_in": 3600}))
        action = "AssumeRoleWithWebIdentity" if "WebIdentity" in form else "AssumeRole"
        parts = {
            "AccessKeyId": self.server.KEY,
            "SecretAccessKey": "s",
            "SessionToken": self.server.TOKEN,
            "Expiration": EXPIRY,
        }
        credentials = "".join(f"<{tag}>{text}</{tag}>" for tag, text in parts.items())
        self.answer(
            form,
            f"<{action}Response><{action}Result><Credentials>{credentials}</Credentials></{action}Result></{action}Response>",
        )

    def answer(self, form: str, body: str) -> None:
        self.server.requests.append(f"{self.path} {form}")
        self.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}".encode())


@contextmanager
def token_service(tls: Certificates | None = None) -> Iterator[TokenService]:
    with TokenService(tls) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
