"""Find the texts that raise the user's own themes. The networks then find topics in the rest."""
