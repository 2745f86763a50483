"""What happens between slices: time limits, progress, workers and checkpoints."""
