"""Draw a tree whose levels and choices have names."""

import backtrack


class Lunch(backtrack.Problem):
    """Choose a starter and a main course."""

    depth = 2

    def domain(self, x):
        return range(2)

    def name_choice(self, x, value):
        course, dishes = [("starter", ["soup", "salad"]), ("main", ["fish", "rice"])][len(x)]
        return f"{course}: {dishes[value]}"


backtrack.trace(Lunch()).save("lunch.svg")
print("wrote lunch.svg")
