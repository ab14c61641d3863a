"""From documents to trained networks: guidance, the runner of many seeds, and inference."""
