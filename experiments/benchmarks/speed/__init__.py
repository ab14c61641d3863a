"""Speed beside the fastest peers. Each side runs in a fresh process, one after the other."""
