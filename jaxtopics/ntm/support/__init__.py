"""What makes the equations fast: layouts, static shapes, cheap noise, and operations written for XLA."""
