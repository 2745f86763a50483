"""A sum in which each letter stands for another digit. Try `backtrack solve alphametic.py puzzle=TO+GO=OUT`."""

import re

import backtrack
from problems.model import Model


def alphametic(puzzle: str = "SEND + MORE = MONEY") -> Model:
    """Find the digits of a sum of words."""
    if puzzle.count("=") != 1:
        raise ValueError(f"a puzzle has one =, as in TO+GO=OUT, unlike {puzzle!r}")
    left, right = (re.findall(r"\w+", side) for side in puzzle.split("="))
    model = Model()
    digit = {letter: model.variable(letter, range(10)) for letter in dict.fromkeys("".join(left + right))}

    def number(word):
        return sum(10**place * digit[letter] for place, letter in enumerate(reversed(word)))

    model.all_different(digit.values())
    model.require(*(digit[word[0]] > 0 for word in left + right))
    model.require(sum(map(number, left)) == sum(map(number, right)))
    return model


if __name__ == "__main__":
    for puzzle in "SEND + MORE = MONEY", "DONALD + GERALD = ROBERT":
        model = alphametic(puzzle)
        for x in backtrack.solutions(model):
            digits = model.decode(x)
            print(puzzle, "is", "".join(str(digits.get(sign, sign)) for sign in puzzle))
