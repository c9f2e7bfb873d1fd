"""Runs a command beside a mock model server, and prints the bodies of the requests that it got, as a JSON list.

It needs a network namespace of its own (`unshare -n`), and serves on that one's loopback.
Usage: mock_model.py PORT COMMAND...
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SET_INTERFACE_FLAGS, UP = 0x8914, 1
bodies = []


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if not self.path.endswith("/chat/completions"):
            self.send_error(404)
            return
        bodies.append(body)
        streams = json.loads(body).get("stream")
        choice = {"index": 0, "finish_reason": "stop"}
        choice["delta" if streams else "message"] = {"role": "assistant", "content": "Hello."}
        answer = json.dumps({"id": "one", "created": 0, "model": "mock", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {answer}\n\ndata: [DONE]\n\n" if streams else answer).encode())


if __name__ == "__main__":
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    subprocess.run(sys.argv[2:], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True, timeout=240)
    print(json.dumps(bodies))
