"""Topics: the small, saved, editable layer above the networks."""
