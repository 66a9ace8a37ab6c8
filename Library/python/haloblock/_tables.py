"""Tables for notebooks."""
import html
from typing import Any, Dict, Iterable, Sequence


def _row(tag: str, cells: Iterable[Any]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"


def html_table(caption: str, rows: Sequence[Dict[str, Any]]) -> str:
    return (f"<table><caption>{html.escape(caption)}</caption>{_row('th', rows[0] if rows else ())}"
            + "".join(_row("td", row.values()) for row in rows) + "</table>")
