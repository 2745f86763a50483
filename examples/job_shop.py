"""Each job visits the machines in its own order, and a machine does one task at a time. Finish as early as can be."""

import collections

import backtrack
from problems.model import Model

FT06 = [
    [(2, 1), (0, 3), (1, 6), (3, 7), (5, 3), (4, 6)],
    [(1, 8), (2, 5), (4, 10), (5, 10), (0, 10), (3, 4)],
    [(2, 5), (3, 4), (5, 8), (0, 9), (1, 1), (4, 7)],
    [(1, 5), (0, 5), (2, 5), (3, 3), (4, 8), (5, 9)],
    [(2, 9), (1, 3), (4, 5), (5, 4), (0, 3), (3, 1)],
    [(1, 3), (3, 3), (5, 9), (0, 10), (4, 4), (2, 1)],
]
"""Fisher and Thompson's six jobs. Each task is a machine and a duration."""


def job_shop(jobs: list = FT06) -> Model:
    """Choose when each task starts."""
    model = Model()
    horizon = sum(duration for job in jobs for _, duration in job)
    tasks = collections.defaultdict(list)
    ends = []
    for number, job in enumerate(jobs):
        end = 0
        for start, (machine, duration) in zip(model.variables(f"job {number}", len(job), range(horizon)), job):
            model.require(start >= end)
            tasks[machine].append((start, duration))
            end = start + duration
        ends.append(end)
    for on_one_machine in tasks.values():
        starts, durations = zip(*on_one_machine)
        model.no_overlap(starts, durations)
    model.score(model.max(ends))
    return model


if __name__ == "__main__":
    model = job_shop()
    best = backtrack.minimize(model)
    rows = [["."] * best.value for _ in range(6)]
    for number, (job, starts) in enumerate(zip(FT06, model.decode(best.solution).values())):
        for (machine, duration), start in zip(job, starts):
            rows[machine][start : start + duration] = str(number) * duration
    for machine, row in enumerate(rows):
        print(f"machine {machine}:", "".join(row))
    print("all is done at", best.value)
