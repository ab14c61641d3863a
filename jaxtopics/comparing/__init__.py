"""Compare topics between groups and periods. It needs only the rows' topics, so nothing here loads a model or JAX."""
