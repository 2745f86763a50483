"""Fit exams into as few sittings as can be, so that no student has two at once: a graph colouring."""

import itertools

import networkx as nx

import backtrack
from problems.coloring import Coloring

COMBINATIONS = [
    ("algebra", "physics", "chemistry"),
    ("algebra", "logic", "music"),
    ("biology", "chemistry", "history"),
    ("history", "latin", "logic"),
    ("biology", "music", "physics"),
    ("latin", "music"),
]
"""The sets of subjects that students take."""

if __name__ == "__main__":
    clashes = nx.Graph(pair for subjects in COMBINATIONS for pair in itertools.combinations(subjects, 2))
    problem = Coloring(clashes)
    best = backtrack.minimize(problem)
    assert best is not None  # with as many colours as needed, there is always a colouring
    sitting = problem.decode(best.solution)
    for number in range(best.value):
        print(f"sitting {number + 1}:", ", ".join(exam for exam in clashes if sitting[exam] == number))
    print(backtrack.count(Coloring(clashes, colors=best.value)), "timetables have that few sittings")
