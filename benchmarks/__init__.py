"""Speed and memory, measured beside targets and peers. `python -m benchmarks --list` shows what there is."""
