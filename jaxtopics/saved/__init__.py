"""What is kept on disk: a topic model in any released format, and the folder of results around it."""
