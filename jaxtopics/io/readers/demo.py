"""A corpus that needs no download: the opening prose of the installed SciPy's docstrings."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import scipy

from jaxtopics.io.readers.table import Table

MIN_WORDS = 12  # a bare summary line says too little to have a topic
_SECTION = re.compile(r"\n[^\n]+\n[-=]{3,}\n")
_MARKUP = re.compile(r":\w+:`[^`]*`|``[^`]*``|\[\w+\]_|%\(\w+\)s")
_NOT_PROSE = re.compile(r"\s|>>>|\.\. |[-=+|*]")


def _docstrings(root: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(root.rglob("*.py")):
        package, *rest = file.relative_to(root).parts
        if rest and not package.startswith("_") and "tests" not in rest:
            for node in ast.parse(file.read_bytes()).body:
                if isinstance(node, ast.FunctionDef | ast.ClassDef) and (docstring := ast.get_docstring(node)):
                    yield f"{package}.{node.name}", docstring


def demo_corpus() -> Table:
    """Rows of `name`, `package` and `text`. Paragraphs that several docstrings share are left out."""
    openings = {
        name: [
            " ".join(_MARKUP.sub("", paragraph).replace("`", "").split())
            for paragraph in _SECTION.split(docstring)[0].split("\n\n")
            if not _NOT_PROSE.match(paragraph)
        ]
        for name, docstring in _docstrings(Path(scipy.__file__).parent)
    }
    uses = Counter(paragraph for paragraphs in openings.values() for paragraph in set(paragraphs))
    texts = {name: " ".join(p for p in paragraphs if uses[p] < 3) for name, paragraphs in openings.items()}
    rows = (
        {"name": name, "package": name.split(".")[0], "text": text}
        for name, text in texts.items()
        if len(text.split()) >= MIN_WORDS
    )
    return Table(["name", "package", "text"], "text", rows)
