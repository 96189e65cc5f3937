"""A loopback server that keeps what it is sent, and answers as it is told."""

import base64
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "whsec_" + base64.b64encode(b"a secret of thirty-two bytes....").decode()
TOKEN = "T0KEN-in-the-address"


@dataclass
class Received:
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Inbox:
    """`answers` serve the next requests: a status, a status and headers, or "drip" (it never ends)."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.received = []
        self._closing = threading.Event()
        inbox = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                inbox._serve(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/hooks/{TOKEN}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        answer = self.answers.pop(0) if self.answers else 200
        self.received.append(Received(request.path, dict(request.headers), body))
        if answer == "drip":
            return self._drip(request.wfile)
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        request.send_response(status)
        for name, value in headers.items():
            request.send_header(name, value)
        return request.end_headers()

    def _drip(self, stream):
        try:
            stream.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not self._closing.wait(0.05):
                stream.write(b".")
        except OSError:
            pass
