"""Picks rows by their words, and prints them as Markdown."""

import re


def _words(text):
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def is_picked(only, *titles):
    """Tells whether ONLY= asks for the row of these titles.

    Commas part its choices. A row must have each word of one choice, but none that has a minus.
    """
    own = _words(" ".join(["all", *titles]))
    return any(
        all((_words(word) <= own) != word.startswith("-") for word in choice.split())
        for choice in only.split(",")
    )


def figure(value):
    """Returns a number with two or three digits, unless its whole part has more."""
    return f"{value:,.{(value < 99.95) + (value < 2.995)}f}"


def _cell(value):
    return figure(value) if isinstance(value, float) else "" if value is None else str(value)


def markdown(rows, words=("Work",)):
    """`rows` are dicts of cells. A column without any is left out. `words` are aligned left."""
    heads = dict.fromkeys(head for row in rows for head in row)
    columns = [
        [head, *cells] for head in heads if any(cells := [_cell(row.get(head)) for row in rows])
    ]
    for column in columns:
        width, is_words = max(3, *map(len, column)), column[0] in words
        column[:] = [cell.ljust(width) if is_words else cell.rjust(width) for cell in column]
        column.insert(1, "-" * (width - 1) + ("-" if is_words else ":"))
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))
