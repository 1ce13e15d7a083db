"""Stands in for a partner in docs/tutorial.md: `python3 partner.py PORT` prints each event that it is sent.

It checks no signature. docs/push.md shows how a real partner does that.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


class Partner(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        print(event["type"], event["data"].get("title") or event["data"]["link"], flush=True)
        self.send_response_only(204)
        self.end_headers()


HTTPServer(("127.0.0.1", int(sys.argv[1])), Partner).serve_forever()
