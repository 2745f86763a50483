"""Fill the dots with digits. A clue `down/across` is the sum of the run below it or to its right, with no repeats."""

import itertools

import backtrack
from problems.model import Model

PUZZLE = """
 #    7/    25/   #    #    21/  19/
/15   .     .    11/  /3    .    .
/13   .     .    .    6/15  .    .
 #    18/20 .    .    .     .    .
/16   .     .    .    .     .    9/
/9    .     .    /12  .     .    .
/8    .     .    #    /5    .    .
"""
ROWS = [line.split() for line in PUZZLE.strip().splitlines()]
SQUARES = {(row, column): word for row, words in enumerate(ROWS) for column, word in enumerate(words)}

model = Model()
digits = {place: model.variable(place, range(1, 10)) for place, word in SQUARES.items() if word == "."}
for (row, column), word in SQUARES.items():
    for total, (down, across) in zip(word.split("/"), [(1, 0), (0, 1)]):
        if total.isdigit():
            ahead = ((row + step * down, column + step * across) for step in itertools.count(1))
            run = [digits[place] for place in itertools.takewhile(lambda place: place in digits, ahead)]
            model.all_different(run)
            model.require(sum(run) == int(total))

if __name__ == "__main__":
    answer = model.decode(backtrack.first(model))
    for row, words in enumerate(ROWS):
        print("".join(f"{answer.get((row, column), word):^5}" for column, word in enumerate(words)).rstrip())
