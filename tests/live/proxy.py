"""A TCP proxy on loopback that watches requests, and breaks the ones that a test picks."""

import select
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress

DROP, CUT, HANG = "close the connection", "pass half of the answer, then close", "never answer"


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as upstream:
            for each in (self.request, upstream):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.relay(upstream)

    def relay(self, upstream):
        fault = None
        while True:
            source = select.select([self.request, upstream], [], [])[0][0]
            if not (data := source.recv(1 << 20)):
                return
            if source is upstream:
                self.request.sendall(data[: len(data) // 2] if fault == CUT else data)
                if fault == CUT:
                    return
            elif fault != HANG:
                fault = self.server.judge(data)
                if fault == DROP:
                    return
                if isinstance(fault, bytes):
                    self.request.sendall(fault)
                elif fault != HANG:
                    upstream.sendall(data)


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target, rule, delay):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target, self.rule, self.delay, self.port = target, rule, delay, self.server_address[1]
        self.requests, self.times, self.waiting, self.most_waiting = [], [], 0, 0
        self.lock = threading.Lock()

    def judge(self, request):
        with self.lock:
            self.requests.append(request)
            self.times.append(time.monotonic())
            self.waiting += 1
            self.most_waiting = max(self.most_waiting, self.waiting)
            fault = self.rule(request)
        time.sleep(self.delay)
        with self.lock:
            self.waiting -= 1
        return fault

    def count(self, *parts):
        return sum(all(part in request for part in parts) for request in self.requests)


@contextmanager
def proxy(target, rule=lambda request: None, delay=0):
    """`rule` is shown what the client sends, and returns a fault, bytes to answer with, or None to pass it on."""
    with Proxy(int(str(target).rsplit(":", 1)[-1]), rule, delay) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def when(part, fault, times=10**9):
    """A rule that breaks the first requests that hold `part`. A callable fault is called, and gives the fault."""

    def rule(request):
        nonlocal times
        if part not in request or times == 0:
            return None
        times -= 1
        return fault() if callable(fault) else fault

    return rule


def from_the(part, fault):
    """A rule that breaks the first request that holds `part`, and all after it."""
    seen = []

    def rule(request):
        if part in request:
            seen.append(request)
        return fault if seen else None

    return rule


def http_answer(status, body):
    return f"HTTP/1.1 {status} Fault\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
