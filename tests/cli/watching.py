"""A webhook on loopback, and a `watch` that runs beside a test."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.is_open.wait(120)
        status, reply = self.server.answer(body)
        if status == 200 and '"errcode":1' not in reply:
            self.server.taken.append(body)
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@contextmanager
def webhook():
    """`taken` has what it accepted. `answer` may be replaced, and it hangs while `is_open` is clear."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.taken, server.answer, server.is_open = [], lambda _: (200, "ok"), threading.Event()
        server.url, server.handle_error = f"http://127.0.0.1:{server.server_port}/hook?token=s3cret", lambda *_: None
        server.is_open.set()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.is_open.set()
            server.shutdown()


class Watch:
    def __init__(self, desk, *options):
        self.desk, self.options = desk, options
        self.metrics, self.log = desk.folder / "watch.prom", desk.folder / "watch.log"

    def __enter__(self):
        self.start()
        wait_for(lambda: self.metric("up") == 1 or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.metrics.unlink(missing_ok=True)
        with self.log.open("a") as log:
            arguments = "watch", "--engine", self.desk.engines, "-o", self.metrics, *self.options
            self.process = self.desk.start(*arguments, stdout=log, stderr=log)

    def kill(self):
        self.process.kill()
        self.process.wait(30)

    def metric(self, name):
        lines = self.metrics.read_text().splitlines() if self.metrics.exists() else []
        return next((int(line.split()[1]) for line in lines if line.startswith(f"hivemend_watch_{name} ")), None)

    def alerts(self):
        return [json.loads(line) for line in self.log.read_text().splitlines() if line.startswith("{")]
