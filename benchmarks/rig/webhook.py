"""A receiver for the fleet's webhook."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "a-secret-for-tests"


class Webhook(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status = 204
        self.taken: list[tuple[dict[str, str], bytes]] = []
        url = f"http://127.0.0.1:{self.server_port}/hook"
        self.environ = {"VERIFIELD_WEBHOOK_URL": url, "VERIFIELD_WEBHOOK_SECRET": SECRET}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def job_ids(self) -> set[str]:
        return {json.loads(body)["jobId"] for _, body in list(self.taken)}

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Webhook

    def do_POST(self) -> None:
        body, status = self.rfile.read(int(self.headers["Content-Length"])), self.server.status
        if status < 300:
            self.server.taken.append((dict(self.headers), body))
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass
