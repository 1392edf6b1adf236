#!/usr/bin/env python3
"""Trains a small network to play the 8-puzzle, in plain NumPy, and audits it on unseen boards."""
import numpy

import tilestar

HIDDEN, EPOCHS, BATCH, RATE, MOST_MOVES = 128, 4, 64, 1.5, 80
chance = numpy.random.default_rng(0)


class Policy:
    """One hidden layer, from which tile is in which cell to a score for each move."""

    def __init__(self) -> None:
        self.first = chance.normal(0, .3, (9 * 9, HIDDEN)).astype("f4")
        self.second = chance.normal(0, .1, (HIDDEN, 4)).astype("f4")

    def forward(self, boards: numpy.ndarray) -> tuple[numpy.ndarray, ...]:
        inputs = numpy.eye(9, dtype="f4")[boards].reshape(len(boards), -1)
        hidden = numpy.maximum(inputs @ self.first, 0)
        return inputs, hidden, hidden @ self.second

    def learn(self, boards: numpy.ndarray, is_optimal: numpy.ndarray, rate: float) -> None:
        """Raises the probability of the optimal moves together, since any of them will do."""
        inputs, hidden, scores = self.forward(boards)
        odds = numpy.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-12
        wanted = odds * is_optimal
        error = odds / odds.sum(axis=1, keepdims=True) - wanted / wanted.sum(axis=1, keepdims=True)
        self.first -= rate / len(boards) * inputs.T @ (error @ self.second.T * (hidden > 0))
        self.second -= rate / len(boards) * hidden.T @ error

    def play(self, boards: numpy.ndarray) -> numpy.ndarray:
        """The best legal moves that do not undo the last, padded with -1 from the goal on."""
        count = len(boards)
        moves, is_done = numpy.full((count, MOST_MOVES), -1), numpy.zeros(count, bool)
        for step in range(MOST_MOVES):
            scores = self.forward(boards)[-1]
            for move in range(4):
                is_legal = tilestar.check(boards, numpy.full((count, 1), move)).legal
                scores[~is_legal | (moves[:, step - 1] == 3 - move), move] = -numpy.inf
            moves[:, step] = numpy.where(is_done, -1, scores.argmax(axis=1))
            after = tilestar.check(boards, moves[:, step, None])
            boards, is_done = after.boards, after.valid
        return moves


def main() -> None:
    boards = tilestar.generate(60000, size="3x3", walk=(1, 100))
    answers = tilestar.solve(boards, labels="first-moves")
    assert answers.first_moves is not None
    is_optimal = answers.first_moves[:, None] >> numpy.arange(4, dtype="u1") & 1

    # Walks repeat boards near the goal, which every game passes. None of those may be in the test.
    _, places, counts = numpy.unique(boards, axis=0, return_index=True, return_counts=True)
    test = chance.permutation(places[counts == 1])[:2000]
    train = numpy.setdiff1d(numpy.flatnonzero(answers.length > 0), test)

    policy = Policy()
    for epoch in range(EPOCHS):
        for rows in numpy.array_split(chance.permutation(train), len(train) // BATCH):
            policy.learn(boards[rows], is_optimal[rows], RATE * (1 - epoch / EPOCHS))

    moves = policy.play(boards[test])
    audit = tilestar.check(boards[test], moves)
    print(f"trained on {len(train)} boards, tested on {len(test)} others")
    print(f"first move optimal: {is_optimal[test, moves[:, 0]].mean():.1%}")
    print(f"solved: {audit.valid.mean():.1%}")
    print(f"solved optimally: {(audit.valid & (audit.length == answers.length[test])).mean():.1%}")


if __name__ == "__main__":
    main()
