"""What happens between two slices of a search: time limits, progress, sharing work, checkpoints."""
