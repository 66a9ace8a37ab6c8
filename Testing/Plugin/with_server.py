"""with_server.py SERVER... -- CLIENT...: runs a client, which finds the port in SERVER_PORT."""
import concurrent.futures
import os
import socket
import subprocess
import sys

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = str(probe.getsockname()[1])
split = sys.argv.index("--")
options = ["--dr", "--force-offscreen-rendering", "--server-port=" + port]
with subprocess.Popen(sys.argv[1:split] + options, stdout=subprocess.PIPE,
                      stderr=subprocess.STDOUT, text=True) as server:
    try:
        assert any("Accepting connection" in line for line in server.stdout), "no server started"
        log = concurrent.futures.ThreadPoolExecutor().submit(server.stdout.read)
        subprocess.run(sys.argv[split + 1:], env={**os.environ, "SERVER_PORT": port}, check=True)
        assert server.wait(timeout=30) == 0, log.result()
    finally:
        server.terminate()
