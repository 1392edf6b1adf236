"""Ways to write boards. Each takes boards and their shape, and gives a file's text."""
import csv
import io
import json
import re

import numpy


def rows_of(board, shape, blank="0"):
    return [[str(tile) if tile else blank for tile in board[at:at + shape[1]]]
            for at in range(0, len(board), shape[1])]


def lines(spell):
    return lambda boards, shape: "".join(
        spell(number, board, shape) + "\n" for number, board in enumerate(boards, 1))


def flat(board, joint=" ", blank="0"):
    return joint.join(str(tile) if tile else blank for tile in board)


def table(header, row, **dialect):

    def write(boards, shape):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows(
            [header(shape), *(row(number, board) for number, board in enumerate(boards))])
        return text.getvalue()

    return write


def grid(blank, joint, between, edge=""):
    return lines(lambda number, board, shape: between.format(number) + "\n".join(
        edge + joint.join(row) + edge for row in rows_of(board, shape, blank)))


def cells(shape):
    return range(shape[0] * shape[1])


def nested(board, shape):
    return numpy.reshape(board, shape).tolist()


# These show a rectangle's rows by themselves.
SHAPED = {
    "nested lists":
    lines(lambda _, board, shape: str(nested(board, shape))),
    "named nested lists":
    lines(lambda number, board, shape: f"p{number}: {nested(board, shape)}"),
    "slashes":
    lines(lambda _, board, shape: "/".join(map(" ".join, rows_of(board, shape)))),
    "semicolon rows":
    lines(lambda _, board, shape: "[" + "; ".join(map(" ".join, rows_of(board, shape))) + "]"),
    "grids":
    grid("_", " ", "\n"),
    "labelled grids":
    grid("x", "\t", "Puzzle {}:\n"),
    "sheet grids":
    grid("", ",", ",,\n"),
    "boxes":
    grid(" ", " | ", "+----+\n", "|"),
    "grids with dashes":
    grid("_", "-", ""),
    "grids with their size":
    lambda boards, shape: "%d %d\n" % shape + grid("0", " ", "")(boards, shape),
    "lisp":
    lines(lambda _, board, shape: "(" + " ".join(
        f"({' '.join(row)})" for row in rows_of(board, shape, "nil")) + ")"),
    "json keyed by id":
    lambda boards, shape: json.dumps(
        {f"p{number}": {"init": nested(board, shape)} for number, board in enumerate(boards)}),
    "json columns":
    lambda boards, shape: json.dumps({
        "steps": {number: number for number in range(len(boards))},
        "state": {number: nested(board, shape) for number, board in enumerate(boards)}
    }),
    "printed arrays":
    lambda boards, shape: "\n\n".join(str(numpy.reshape(board, shape)) for board in boards),
    "json lines":
    lines(lambda number, board, shape: json.dumps({
        "n": number,
        "meta": {
            "start": nested(board, shape)
        }
    })),
    "wrapped json":
    lambda boards, shape: json.dumps(
        {"puzzles": [{
            "state": nested(board, shape)
        } for board in boards]}, indent=2),
    "json with a size":
    lines(lambda _, board, shape: json.dumps({
        "rows": shape[0],
        "cols": shape[1],
        "tiles": board
    })),
    "cell names":
    table(
        lambda shape:
        ["Name", *(f"r{cell // shape[1]}c{cell % shape[1]}" for cell in cells(shape))],
        lambda number, board: [f"b {number}", *board], delimiter=";"),
}
FLAT = {
    "spaces":
    lines(lambda _, board, __: flat(board)),
    "commas":
    lines(lambda _, board, __: flat(board, ",", "-1")),
    "dashes":
    lines(lambda _, board, __: flat(board, "-")),
    "tuples":
    lines(lambda _, board, __: f"{board},"),
    "floats":
    lines(lambda _, board, __: " ".join(f"{tile:.18e}" for tile in board)),
    "from one":
    lines(lambda _, board, __: flat(board, "\t", str(len(board)))),
    "comments":
    lines(lambda number, board, _: f"# board {number}\n{flat(board, ' ', '.')}  # 12 moves"),
    "index and nodes":
    lines(lambda number, board, _: f"{number + 200}  {flat(board)}  {number * 1000}"),
    "path after":
    lines(lambda number, board, _: f"{flat(board, ',')}  {number} {'1,2,' * (number % 5)}1"),
    "json list":
    lambda boards, _: json.dumps(boards),
    "indented json list":
    lambda boards, _: json.dumps(boards, indent=1),
    "quoted field":
    table(lambda _: ["ID", "Initial State", "Notes"],
          lambda number, board: [number, list(board), "a, b"]),
    "frame with an index":
    table(lambda shape: ["", *cells(shape)], lambda number, board: [number, *board]),
    "names sorted as text":
    table(lambda shape: sorted(f"t{cell}" for cell in cells(shape)),
          lambda _, board: [board[int(cell)] for cell in sorted(map(str, range(len(board))))]),
    "names sorted as text, between spaces":
    table(lambda shape: sorted(f"t{cell}" for cell in cells(shape)),
          lambda _, board: [board[int(cell)] for cell in sorted(map(str, range(len(board))))],
          delimiter=" "),
    "markdown":
    lambda boards, _: "| id | board |\n|---|:-:|\n" + "".join(f"| a | {flat(board)} |\n"
                                                              for board in boards),
}

# Ways to save the same text.
SAVINGS = {
    "as it is": lambda text: text,
    "BOM": lambda text: "\ufeff" + text.lstrip("\ufeff"),
    "CRLF": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n"),
    "empty rows": lambda text: "\n\n" + text.lstrip("\ufeff").replace("\n", "\n\n", 1) + "\n\n",
    "title": lambda text: "Boards for the course, autumn 2026\n\n" + text.lstrip("\ufeff"),
    "upper case": str.upper,
    "no last newline": lambda text: text.rstrip("\r\n"),
}

NO_TILES = ["#", "#REF!", "%", "?", "foo", "O", "l", "1O", "3.5", "300", "-7", "\u00e9", "N/A"]


def damaged(write, boards, shape, chance):
    """The boards' text, with one tile replaced by a token that is no tile, or one cell deleted."""
    number, cell = chance.randrange(len(boards)), chance.choice(cells(shape))
    marked = [list(board) for board in boards]
    marked[number][cell] = 987
    mark, joint = r"(987|9\.870+e\+02)", r"(,\s*| \| |;|\t|-| +)"
    text = write([tuple(board) for board in marked], shape)
    if chance.random() < 0.7:
        return re.sub(mark, chance.choice(NO_TILES), text)
    return re.sub(joint + mark if cell % shape[1] else mark + joint, "", text)
