"""Audits of results files, and of anyone's answers."""
import json

import h5py
import pytest

import hard

TWO_MOVES = "1 2 3 4 0 5 7 8 6"  # solved by RD, which slides tiles 5 and 6
UNSOLVABLE = "2 1 3 4 5 6 7 8 0"


@pytest.mark.parametrize("board, answer, claimed, verdict",
                         [(TWO_MOVES, "RD", "2", "optimal"),
                          (TWO_MOVES, "right, Down", "2", "optimal"),
                          (TWO_MOVES, "[5, 6]", "2", "optimal"),
                          (TWO_MOVES, "5->6", "2", "optimal"), (TWO_MOVES, "5-6", "2", "optimal"),
                          (TWO_MOVES, "r -> d", "2", "optimal"),
                          ("1 2 3 4 5 6 0 7 8", "R2", "2", "optimal"),
                          (TWO_MOVES, "2", "2", "optimal"), (TWO_MOVES, "2.0", "2", "optimal"),
                          (TWO_MOVES, "4", "4", "wrong label"),
                          (TWO_MOVES, "1", "1", "wrong label"), (TWO_MOVES, "LRRD", "4", "longer"),
                          (TWO_MOVES, "RR", "", "illegal"),
                          (TWO_MOVES, "no idea", "", "unreadable"),
                          (TWO_MOVES, "5 1", "", "illegal"),
                          (TWO_MOVES, "RU", "2", "misses the goal"),
                          (TWO_MOVES, "", "", "misses the goal"),
                          (TWO_MOVES, "unsolvable", "unsolvable", "wrong label"),
                          (UNSOLVABLE, "-1", "unsolvable", "optimal"),
                          (UNSOLVABLE, "12", "12", "wrong label"),
                          (UNSOLVABLE, "UL", "2", "misses the goal"),
                          ("1 2 3 4 5 6 7 8 0", "", "", "optimal")])
def test_each_answer_gets_its_verdict(tilestar, board, answer, claimed, verdict):
    result = tilestar("verify", "-", stdin=f'name,board,answer\np1,{board},"{answer}"\n',
                      status=int(verdict != "optimal"))
    (row, ) = result.rows
    assert (row["id"], row["claimed"], row["verdict"]) == ("p1", claimed, verdict)
    assert f"{verdict}: 1 of 1 (100.00%)" in result.err


def verdicts(tilestar, replies, *options):
    text = "".join(json.dumps({"board": TWO_MOVES, "length": 2, "answer": reply}) + "\n"
                   for reply in replies)
    result = tilestar("verify", "-", *options, stdin=text, status=1)
    return dict(zip(replies, result.column("verdict"), strict=True))


def test_replies_are_read_as_models_write_them(tilestar):
    expected = {
        **dict.fromkeys([
            "\u2192\u2193", "\u27a1\ufe0f, \u2b07\ufe0f", "> v", "R \u2192 D", "**RD**", "R1 D1\n",
            "<answer>LU</answer> No: <ANSWER>\nright\ndown\n</ANSWER>.", r"So $\boxed{\text{RD}}$",
            r"<answer>\boxed{\rightarrow \downarrow}</answer>",
            "Not unsolvable. <answer>RD</answer>", r"\boxed{\textbf{R},\,\texttt{D}}"
        ], "optimal"),
        **dict.fromkeys([
            "Right, I think", "RRR then stop", "...", "#VALUE!", "\u53f3\u4e0b", "2 moves", "R0",
            "<answer>RD", r"\boxed{RD", "5.5 6", "Is it unsolvable? No. I play RD"
        ], "unreadable"),
        **dict.fromkeys(["\u2192\u2192", "R12", r"\boxed{UU}", "5 1"], "illegal"),
        **dict.fromkeys(["[]", "<answer></answer>", "\u2192"], "misses the goal"),
    }
    assert verdicts(tilestar, list(expected)) == expected


@pytest.mark.parametrize("board, reply", [
    (TWO_MOVES, "**2**"), (TWO_MOVES, "$2$"), (TWO_MOVES, r"\boxed{\text{2}}"),
    (UNSOLVABLE, "The parity is odd. So there is no solution to this."),
])
def test_a_reply_need_not_be_moves(tilestar, board, reply):
    result = tilestar("verify", "-", stdin=json.dumps({"board": board, "answer": reply}))
    assert result.column("verdict") == ["optimal"]


def test_a_pattern_picks_the_answer(tilestar):
    expected = {
        "Final: LU?\nNo. Final: R D\nDone.": "optimal",
        "Final: RR": "illegal",
        "Final: none of them": "unreadable",
        "RD": "unreadable",
        "": "misses the goal"
    }
    assert verdicts(tilestar, list(expected), "--answer-pattern", "Final: (.*)") == expected
    tilestar("verify", "-", "--answer-pattern", "[0-9]+",
             stdin=f"board,answer\n{TWO_MOVES},not 4 but 2 moves\n")


@pytest.mark.parametrize("pattern", ["(RD", r"(\d+)", "<a>(.*?)</a>", "(?:R)"])
def test_a_pattern_that_would_not_mean_what_it_says_is_refused(tilestar, pattern):
    assert "--answer-pattern" in tilestar("verify", "-", "--answer-pattern", pattern, status=2,
                                          stdin=f"board,answer\n{TWO_MOVES},RD\n").err


def test_a_label_is_held_against_its_moves_too(tilestar):
    result = tilestar("verify", "-", stdin=f"{TWO_MOVES} 2 R D\n{TWO_MOVES} 3 R D\n", status=1)
    assert result.column("verdict") == ["optimal", "wrong label"
                                        ] and result.column("optimal") == ["2", "2"]


def test_moves_of_the_other_kind_bring_a_hint(tilestar):
    text = f"board\tmoves\n{TWO_MOVES}\tLU\n"
    assert "--moves-of tile" in tilestar("verify", "-", stdin=text, status=1).err
    tilestar("verify", "-", "--moves-of", "tile", stdin=text)


@pytest.mark.parametrize("header, column", [("board,reply,score", "reply"),
                                            ("board,length,steps", "Length")])
def test_an_unclear_answer_column_must_be_named(tilestar, header, column):
    text = f"{header}\n{TWO_MOVES},2,7\n"
    assert "--answer-column" in tilestar("verify", "-", stdin=text, status=2).err
    tilestar("verify", "-", "--answer-column", column, stdin=text)
    assert "no column" in tilestar("verify", "-", "--answer-column", "absent", stdin=text,
                                   status=2).err


def test_costs_are_judged_by_the_tile_costs(tilestar):
    text = f"board,cost\n{TWO_MOVES},11\n{TWO_MOVES},2\n"
    assert tilestar("verify", "-", "--tile-costs", "heavy", stdin=text,
                    status=1).column("verdict") == ["optimal", "wrong label"]


@pytest.fixture
def file(tilestar, tmp_path):
    tilestar("solve", "-", "-o", "out.h5", stdin=f"{TWO_MOVES}\n8 6 7 2 5 4 3 0 1\n{UNSOLVABLE}\n")
    assert "sound" in tilestar("verify", "out.h5", "--resolve").out
    return tmp_path / "out.h5"


def test_a_flipped_byte_in_any_array_is_caught(tilestar, file):
    chunks, sound = [], file.read_bytes()
    with h5py.File(file) as opened:
        opened.visititems(lambda _, item: chunks.append(item.id.get_chunk_info(0))
                          if isinstance(item, h5py.Dataset) else None)
    assert len(chunks) > 15
    for chunk in chunks:
        data = bytearray(sound)
        data[chunk.byte_offset + chunk.size // 2] ^= 0x10
        file.write_bytes(data)
        assert "damaged" in tilestar("verify", file, status=1).err


def test_a_wrong_move_is_caught(tilestar, file):
    with h5py.File(file, "r+") as opened:
        opened["moves"][0, 1] = 2
    assert "board 1: its moves are illegal" in tilestar("verify", file, status=1).err


def test_a_longer_path_is_caught_by_solving_again(tilestar, file):
    with h5py.File(file, "r+") as opened:
        opened["moves"][0, :4] = [1, 2, 2, 3]
        opened["length"][0] = opened["cost"][0] = opened["lower_bound"][0] = 4
    tilestar("verify", file)
    assert "board 1: a cheaper solution exists" in tilestar("verify", file, "--resolve", ranks=2,
                                                            status=1).err


def test_boards_at_their_limit_are_not_solved_again(tilestar):
    tilestar("solve", "--board", hard.ENDLESS, *hard.TEXTBOOK, "--board-time", "20ms", "-o",
             "out.h5")
    assert "sound" in tilestar("verify", "out.h5", "--resolve", *hard.TEXTBOOK).out


@pytest.mark.parametrize("text, verdict", [
    (f"board,optimal_length,prediction\n{TWO_MOVES},2,\n", "misses the goal"),
    (f"board,optimal_length,prediction\n{TWO_MOVES},2,Not solvable.\n", "wrong label"),
    ("board,solution\n1 2 3 4 5 6 7 0 8,8\n", "optimal"),
    (f"{TWO_MOVES} RD 7\n", "wrong label"),
    (f"board,label,length\n{TWO_MOVES},easy,2\n", "optimal"),
    (f"board,cost,moves\n{TWO_MOVES},#DIV/0!,RD\n", "unreadable"),
    (f"{TWO_MOVES} 2 \u2192 \u2193\n", "optimal"),
    (f"board;length\n{TWO_MOVES};2,0\n", "optimal"),
    (f"board,moves\n{TWO_MOVES},R \u2192 D\n", "optimal"),
    ("board,moves\n1 2 3 4 5 6 7 8 0,none\n", "optimal"),
    (f'{{"board": "{TWO_MOVES}", "length": NaN}}', "misses the goal"),
    (f'{{"board": "{UNSOLVABLE}", "length": Infinity}}', "optimal"),
])
def test_every_column_counts_as_what_it_is(tilestar, text, verdict):
    assert tilestar("verify", "-", stdin=text, status=None).column("verdict") == [verdict]


def test_an_export_carries_its_size_and_goal(tilestar):
    tilestar("generate", "--size", "2x3", "--count", 3, "--goal", "blank-first", "--omit", "moves",
             "-o", "out.h5")
    text = tilestar("export", "out.h5").out
    assert "pass --goal blank-first" in tilestar("verify", "-", stdin=text, status=2).err
    tilestar("verify", "-", "--goal", "blank-first", stdin=text)
