"""Tables of text, for a notebook and for a terminal."""

from collections.abc import Sequence
from html import escape


def label(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def html_text(text: str) -> str:
    """A notebook typesets what lies between dollar signs, unless they are in different elements."""
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def html_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html_text(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><caption>{html_text(title)}</caption><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"


def text_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(len(cell) for cell in column) for column in zip(headings, *rows, strict=True)]
    lines = (
        "".join(cell.rjust(width + 2) for cell, width in zip(row, widths, strict=True)) for row in [headings, *rows]
    )
    return "\n".join([title, *lines])
