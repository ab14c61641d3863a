"""Launches for the papers' tables and figures, gradient checks, quality and speed."""
