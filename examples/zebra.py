"""Five houses stand in a row. Who drinks water, and who owns the zebra? Each variable is the number of a house."""

import backtrack
from problems.model import Model

model = Model()


def five(names):
    houses = [model.variable(name, range(1, 6)) for name in names.split()]
    model.all_different(houses)
    return houses


def next_to(one, other):
    return abs(one - other) == 1


red, green, ivory, yellow, blue = five("red green ivory yellow blue")
english, spanish, ukrainian, norwegian, japanese = five("English Spanish Ukrainian Norwegian Japanese")
dog, snails, fox, horse, zebra = five("dog snails fox horse zebra")
coffee, tea, milk, juice, water = five("coffee tea milk juice water")
chess, bridge, go, poker, darts = five("chess bridge go poker darts")

model.require(
    english == red,
    spanish == dog,
    coffee == green,
    ukrainian == tea,
    green == ivory + 1,
    chess == snails,
    bridge == yellow,
    milk == 3,
    norwegian == 1,
    next_to(go, fox),
    next_to(bridge, horse),
    poker == juice,
    japanese == darts,
    next_to(norwegian, blue),
)

if __name__ == "__main__":
    houses = model.decode(backtrack.first(model))
    for number in range(1, 6):
        print(f"house {number}:", ", ".join(name for name in houses if houses[name] == number))
