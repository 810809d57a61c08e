"""A file server on loopback that can cut a transfer short, or answer as a busy or guarded host does."""

import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class FileServer(ThreadingHTTPServer):
    request_queue_size = 128  # a run asks for all its datasets at once

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.reset()

    def reset(self):
        self.files = {}
        self.answers = defaultdict(list)
        """By name, each (status, headers, body) to give once, in order, before the file itself."""
        self.requests = []
        self.agents = []
        self.delay = 0
        self.cut_after = None
        self.honours_ranges = True
        self.edition = {}
        """The headers by which it names the files' edition: ETag, Last-Modified."""
        self.honours_if_range = True

    def url(self, name):
        return f"http://127.0.0.1:{self.server_port}/{name}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name, wanted = self.path[1:], self.headers.get("Range")
        self.server.requests.append((self.path, wanted))
        self.server.agents.append(self.headers.get("User-Agent"))
        if self.server.delay:
            time.sleep(self.server.delay)
        content = self.server.files.get(name)
        if self.server.answers[name]:
            self.answer(*self.server.answers[name].pop(0))
        elif content is None:
            self.answer(404, {}, b"")
        else:
            self.send_file(content, wanted)

    def send_file(self, content, wanted):
        if self.server.honours_if_range and self.headers.get("If-Range") not in (None, *self.server.edition.values()):
            wanted = None
        start = int(wanted.removeprefix("bytes=").rstrip("-")) if wanted and self.server.honours_ranges else 0
        if start and start >= len(content):
            self.answer(416, {"Content-Range": f"bytes */{len(content)}"}, b"")
        else:
            self.answer(206 if start else 200, self.server.edition, content[start:], self.server.cut_after)

    def answer(self, status, headers, body, cut_after=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut_after])

    def log_message(self, *arguments):
        pass
