"""Generating from Python: the boards are the command's."""
import numpy
import pytest

import puzzle
import tilestar

BEAM = ("--algorithm", "beam", "--beam-width", 1)


@pytest.mark.filterwarnings("ignore:fewer than")
@pytest.mark.parametrize("options, search", [
    (dict(count=50), BEAM),
    (dict(count=50, size="5x5", seed=2**64 - 1), BEAM),
    (dict(count=50, size="2x5", goal="spiral", shard="1/3"), BEAM),
    (dict(count=50, size="10x10", walk="0-300", seed=3), BEAM),
    (dict(count=50, size="3x3", walk=7, goal="blank-first"), ()),
    (dict(size="3x3", lengths="0-33", per_length=5), ()),
    (dict(size="3x4", lengths="20-48", per_length=3, seed=1, shard="1/2"), ()),
])
def test_boards_equal_the_commands(program, options, search):
    printed = program("generate", *search, *(f"--{name.replace('_', '-')}={value}"
                                             for name, value in options.items()))
    assert list(map(tuple, tilestar.generate(**options))) == printed.column("tiles", puzzle.parse)
    for option, column in ("walk", "walk_length"), ("lengths", "length"):
        if option in options:
            _, lengths = tilestar.generate(**options, return_lengths=True)
            assert lengths.tolist() == printed.column(column, int)


def test_a_start_goes_on_with_the_same_boards():
    for options in dict(size="10x10"), dict(walk=(90, 100)):
        whole = tilestar.generate(5e4, **options)  # more than one call of the library
        assert (tilestar.generate(10, start=49990, **options) == whole[-10:]).all()
        assert len(numpy.unique(whole, axis=0)) > 49000
    assert tilestar.generate(0).shape == (0, 16)


def test_a_shortfall_is_told():
    with pytest.warns(UserWarning, match="fewer than 3 boards .*: 1 of length 0, 2 of length 1$"):
        assert len(tilestar.generate(size="3x3", lengths=(0, 2), per_length=3)) == 6


@pytest.mark.parametrize("options, message", [
    (dict(), "generate takes a count"),
    (dict(count=3, lengths=5, per_length=1), "generate takes a count"),
    (dict(lengths=5), "generate takes a count"),
    (dict(count=-1), "count takes a whole number"),
    (dict(count=1, seed=-1), "seed takes a whole number"),
    (dict(count=1, walk=(5, 2)), "walk takes a rising range"),
    (dict(count=0, walk=30001), "walk takes a rising range from 0 to 30000"),
    (dict(count=1, walk=range(2)), "one number, or two"),
    (dict(count=1, shard=(2, 2)), "I from 0 to N - 1"),
    (dict(count=1, return_lengths=True), "no lengths until they are solved"),
    (dict(lengths=1001, per_length=1), "from 0 to 1000"),
    (dict(lengths=5, per_length=1, epsilon=.1), "cannot go with epsilon"),
    (dict(lengths=5, per_length=1, board_nodes=9), "cannot go with board_nodes"),
    (dict(lengths=5, per_length=1, tile_costs="heavy"), "cannot go with tile_costs"),
])
def test_a_bad_request_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        tilestar.generate(size="3x3", **options)
