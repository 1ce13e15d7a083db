"""A relay on loopback in front of a server, which a test can cut or freeze."""

import select
import socket
import threading
from contextlib import suppress


class Cable:
    def __init__(self, target):
        """`target` is a port on loopback, or the path of a Unix socket."""
        self._target = target
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.state = "whole"  # Or "cut", "frozen" or "closed".
        self._threads = [threading.Thread(target=self._accept, daemon=True)]
        self._threads[0].start()

    def close(self):
        self.state = "closed"
        for thread in self._threads:
            thread.join()
        self._listener.close()

    def _accept(self):
        while self.state != "closed":
            if select.select([self._listener], [], [], 0.05)[0]:
                thread = threading.Thread(target=self._carry, args=[self._listener.accept()[0]], daemon=True)
                thread.start()
                self._threads.append(thread)

    def _carry(self, client):
        is_port = isinstance(self._target, int)
        with (
            client,
            socket.socket(socket.AF_INET if is_port else socket.AF_UNIX) as server,
            suppress(OSError),
        ):
            server.connect(("127.0.0.1", self._target) if is_port else str(self._target))
            other = {client: server, server: client}
            while self.state in ("whole", "frozen"):
                for end in select.select([] if self.state == "frozen" else list(other), [], [], 0.05)[0]:
                    if not (data := end.recv(65_536)):
                        return
                    other[end].sendall(data)
