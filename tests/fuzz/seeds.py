"""usage: seeds.py PARSER FOLDER. Writes the inputs that fuzzing starts from."""
import shutil
import sys
from pathlib import Path

import numpy

import layouts

parser, folder = sys.argv[1], Path(sys.argv[2])
BOARDS = [(1, 2, 3, 4, 5, 6, 0, 7, 8), (8, 6, 7, 2, 5, 4, 3, 0, 1)]

if parser == "text":
    for name, write in {**layouts.SHAPED, **layouts.FLAT}.items():
        (folder / name).write_text(write(BOARDS, (3, 3)))
    (folder / "answers").write_text(
        '# goal: blank-last, 2x2\nboard,moves,length\n1 2 0 3,"R, up l2",1\n1203,[3],-1\n')
elif parser == "npy":
    for type, shape, order in ("u1", (2, 9), "C"), (">i8", (2, 3, 3), "F"), ("f4", (2, 9), "F"):
        numpy.save(folder / (type + ".npy"),
                   numpy.array(numpy.reshape(BOARDS, shape), type, order=order))
elif parser == "journal":
    for path in (Path(__file__).parents[1] / "fixtures").glob("*/*.journal"):
        shutil.copy(path, folder)
else:
    for number, line in enumerate([
            "solve|a.txt|--goal|1 2/3 0|--tile-costs|1,3/2,2.5e0|--round|1/2"
            "|--memory|1.5GiB|--time|1-2:30:00",
            "generate|--lengths|1-9|--per-length|1e3|--size|3x4|--split|80,10,10"
            "|--labels|path|--shard|1/2|-o|a.h5",
            "solve|--board|1|--tile-costs|sqrt|--epsilon|.5|--board-time|1h30m"
            "|--move-letters|DRUL|--goal|spiral"
    ]):
        (folder / str(number)).write_text(line.replace("|", "\n"))
