"""Files to texts, texts to tokens, and tokens to sparse counts."""
