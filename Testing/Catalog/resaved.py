"""Headers as other systems and editors save them."""
import pathlib
import re

WAYS = {"Windows": lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        "tabs": lambda text: text.replace(b" ", b" \t").replace(b"\n", b" \n"),
        "no last line end": lambda text: re.sub(rb"\n+$", b"", text)}


def each_way(*paths):
    """Yields after it has changed the files, and puts them back afterwards."""
    clean = {path: path.read_bytes() for path in map(pathlib.Path, paths)}
    for name, change in WAYS.items():
        for path, text in clean.items():
            path.write_bytes(change(text))
        yield name
    for path, text in clean.items():
        path.write_bytes(text)


def replace(path, old, new):
    text = pathlib.Path(path).read_bytes()
    assert old in text, f"{path} has no {old}"
    pathlib.Path(path).write_bytes(text.replace(old, new, 1))
