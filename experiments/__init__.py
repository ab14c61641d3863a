"""Launches: `paper/` reproduces the papers, and `benchmarks/` measures speed and quality.

Either kind runs by its short name, as in `python -m experiments.table1`.
"""

from pathlib import Path

__path__ += [str(Path(__file__).parent / folder) for folder in ("paper", "benchmarks")]
