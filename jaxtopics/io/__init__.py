"""Files in and out: readers, safe writing, checkpoints, and the migrations of saved models."""
