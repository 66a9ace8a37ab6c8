"""Runs the command that comes with the package."""
import os
import signal
import sys


def main() -> None:
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:  # The command would inherit that from Python.
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "haloblock"), ["haloblock", *sys.argv[1:]])


if __name__ == "__main__":
    main()
