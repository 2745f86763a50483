"""What pictures, charts and tables have in common."""
