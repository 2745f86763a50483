"""What a caller can ask of a problem. Each verb checks its options, runs the scheduler and shapes the result."""
