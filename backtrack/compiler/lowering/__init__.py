"""From syntax trees to instructions: the rules for each construct that is accepted."""
