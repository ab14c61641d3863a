"""The papers' tables and figures, and checks of their equations."""
