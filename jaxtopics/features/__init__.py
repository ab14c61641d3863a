"""From texts to `Documents`: word counts and embeddings, made alike for `fit` and `transform`."""
