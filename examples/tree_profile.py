"""Chart the profile of the eight queens tree, in the terminal and in a file. The file needs matplotlib."""

import rich

import backtrack
from backtrack import charts
from problems.queens import Queens

levels = backtrack.profile(Queens(8)).levels
rich.print(charts.bars(levels))
charts.save_profile(levels, "queens8-profile.svg", title="Eight queens")
