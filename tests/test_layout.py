import re
from pathlib import Path

import jaxtopics

# From the top down, as in BUILD.md.
LAYERS = (
    "__main__ cli model fitting report guide topics training titlepath ntm metrics ensemble encoders io corpus "
    "devices settings progress terminal cores streams errors __version__"
).split()


def test_imports_point_one_way():
    package = Path(jaxtopics.__file__).parent
    for file in set(package.rglob("*.py")) - {package / "__init__.py"}:
        own = Path(file.relative_to(package).parts[0]).stem
        for module, names in re.findall(r"from jaxtopics(?:\.(\w+)\S* import| import (.+))", file.read_text("utf-8")):
            for used in [module] if module else names.split(", "):
                assert LAYERS.index(used) >= LAYERS.index(own), f"{file} imports {used}"
