"""A file server on loopback that can cut a transfer short."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class FileServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}
        self.requests = []
        self.cut_after = None
        self.honours_ranges = True
        self.edition = {}
        """The headers by which it names the files' edition: ETag, Last-Modified."""
        self.honours_if_range = True

    def url(self, name):
        return f"http://127.0.0.1:{self.server_port}/{name}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wanted = self.headers.get("Range")
        self.server.requests.append((self.path, wanted))
        content = self.server.files.get(self.path[1:])
        if content is None:
            self.send_error(404)
            return
        if self.server.honours_if_range and self.headers.get("If-Range") not in (None, *self.server.edition.values()):
            wanted = None
        start = int(wanted.removeprefix("bytes=").rstrip("-")) if wanted and self.server.honours_ranges else 0
        if start >= len(content):
            self.send_error(416)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        for name, value in self.server.edition.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[start:][: self.server.cut_after])

    def log_message(self, *arguments):
        pass
