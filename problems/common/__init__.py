"""What several of the bundled problems use."""
