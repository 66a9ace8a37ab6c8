"""Starts catalog_server on RANKS ranks, and talks to each rank over a socket of its own."""
import collections
import json
import os
import socket
import subprocess
import tempfile

import numpy as np

from programs import command_line

RANKS = int(os.environ["RANKS"])
PATIENCE = 100  # Seconds, after which a silent rank is taken to hang.


class Item(collections.defaultdict):
    """Part of a reply. A list that has no items is not sent, so a missing key is an empty list."""

    def __init__(self):
        super().__init__(list)


def receive(stream):
    """Reads records, as server/reply.h describes them, up to the end of the present item."""
    item = Item()
    while True:
        header = stream.readline().decode().split()
        if not header:
            raise ConnectionError("a rank of the server has died; see its output above")
        key, form, kind, size = header
        if form == "end":
            return item
        if form == "begin":
            item[key].append(receive(stream))
            continue
        data = stream.read(int(size))
        if kind == "text":
            values = [os.fsdecode(text) for text in data.split(b"\0")[:-1]]
        else:
            values = np.frombuffer(data, kind)
        item[key] = values if form == "many" else values[0] if kind == "text" else values.item()


class Server:
    def __init__(self):
        with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
            listener.bind(folder + "/socket")
            listener.listen(RANKS)
            listener.settimeout(PATIENCE)
            self.job = subprocess.Popen(
                command_line("catalog_server", folder + "/socket", RANKS, ranks=RANKS),
                stdin=subprocess.DEVNULL)
            self.streams, self.processes = [None] * RANKS, [None] * RANKS
            for _ in range(RANKS):
                with listener.accept()[0] as line:
                    line.settimeout(PATIENCE)
                    stream = line.makefile("rwb")
                greeting = receive(stream)
                self.streams[greeting["rank"]] = stream
                self.processes[greeting["rank"]] = greeting["process"]

    def is_running(self):
        return self.job.returncode is None

    def ask(self, requests):
        """Sends each rank its request, and gives each rank's reply."""
        try:
            for stream, request in zip(self.streams, requests, strict=True):
                stream.write(os.fsencode(json.dumps(request, ensure_ascii=False)) + b"\n")
                stream.flush()
            return [receive(stream) for stream in self.streams]
        except OSError:
            self.job.terminate()
            self.job.wait()
            raise

    def stop(self):
        """Gives the exit status, which is not 0 if a sanitizer has found a leak."""
        for stream in self.streams:
            stream.close()
        return self.job.wait(PATIENCE)
