"""Made-up documents in the styles of real ones: each file in `styles/` is a PDF's source and its right values.

`= ...` states values, `@ 40 -560` sets tabs (negative ones flush right) and `|` moves to the next, `! 9 cour` sets the
type, `^ -6` moves up, `_` draws a rule and `---` turns the page.
"""

from pathlib import Path

import pymupdf

STYLES = sorted((Path(__file__).parent / "styles").glob("*.txt"))


def typeset(source):
    document = pymupdf.open()
    tabs, size, font = [40.0], 9.0, pymupdf.Font("helv")
    for text in source.split("\n---\n"):
        page, y = document.new_page(), 50.0
        writer = pymupdf.TextWriter(page.rect)
        for line in text.splitlines():
            command, *arguments = line.split() or [""]
            if command == "@":
                tabs = [float(tab) for tab in arguments]
            elif command == "!":
                size, font = float(arguments[0]), pymupdf.Font(arguments[1]) if arguments[1:] else font
            elif command == "^":
                y += float(arguments[0])
            elif command == "_":
                page.draw_line((35, y + 2.5), (565, y + 2.5), width=0.4)
            elif command != "=":
                y += size * 4 / 3
                for tab, cell in zip(tabs, line.split("|"), strict=False):
                    writer.append((tab if tab > 0 else -tab - font.text_length(cell, size), y), cell, font, size)
        writer.write_text(page)
    return document.tobytes(no_new_id=True)


def stated(source):
    """The lines of values, as `found` gives them."""
    return [line[2:] for line in source.splitlines() if line.startswith("= ")]


def found(result, source):
    data = result.data or {}
    values = data["accounts"][0] if data.get("accounts") else data
    lines = [f"{result.document_type} {result.status}"]
    for line in stated(source)[1:]:
        if line.startswith("rows "):
            lines.append("rows " + "; ".join(f"{row['date']} {row['amount']}" for row in data.get("transactions", ())))
        else:
            lines.append("; ".join(f"{key} {values.get(key)}" for key, *_ in map(str.split, line.split("; "))))
    return lines
