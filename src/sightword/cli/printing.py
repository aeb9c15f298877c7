"""Results as a plain table, which is also valid Markdown."""

from collections.abc import Sequence


def print_table(table: Sequence[Sequence[str]]) -> None:
    header, *rows = table
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, ["-" * width for width in widths], *rows):
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|")
