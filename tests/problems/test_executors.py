import concurrent.futures
import multiprocessing

import networkx as nx

import backtrack
from examples import zebra
from problems.coloring import Coloring


def test_models_and_colorings_are_interpreted_in_other_processes():
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        for problem, count in (zebra.model, 1), (Coloring(nx.petersen_graph(), ["red", "green", "blue"]), 120):
            assert backtrack.count(problem, engine="python", executor=executor) == count
