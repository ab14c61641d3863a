import ast
import re
from pathlib import Path

import jaxtopics

# From the top down, as in BUILD.md.
LAYERS = (
    "__main__ cli model frames saved report pipeline fitting updating ahead result naming codebook "
    "topics comparing training features titlepath ntm "
    "metrics ensemble encoders io corpus devices settings shipped progress terminal cores streams errors __version__"
).split()


def test_imports_point_one_way():
    package = Path(jaxtopics.__file__).parent
    for file in set(package.rglob("*.py")) - {package / "__init__.py"}:
        own = Path(file.relative_to(package).parts[0]).stem
        for module, names in re.findall(
            r"from jaxtopics(?:\.(\w+)\S* import| import ([\w, ]*\w))", file.read_text("utf-8")
        ):
            for used in [module] if module else names.split(", "):
                assert LAYERS.index(used) >= LAYERS.index(own), f"{file} imports {used}"


def public_functions(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
            yield node
            yield from public_functions(node.body if isinstance(node, ast.ClassDef) else [])


def test_everything_public_documents_its_arguments_and_result():
    lacking = []
    for file in Path(jaxtopics.__file__).parent.rglob("*.py"):
        for node in public_functions(ast.parse(file.read_text("utf-8")).body):
            needed = [r"\w"]
            if isinstance(node, ast.FunctionDef):
                names = [part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)]
                needed += [rf"\b{name}:" for name in names if name not in ("self", "cls")]
                needed += ["Returns:|Yields:"] * (len(needed) > 1 and ast.unparse(node.returns) != "None")
            if not all(re.search(pattern, ast.get_docstring(node) or "") for pattern in needed):
                lacking.append(f"{file.name}: {node.name}")
    assert not lacking


def test_the_map_in_build_md_names_every_module():
    table = (Path(__file__).parents[1] / "BUILD.md").read_text("utf-8").partition("## Layout")[2]
    mapped = re.findall(r"`(\w+)(?:/|\.py)`", "".join(re.findall(r"(?m)^\| (`.*?) \|", table)))
    assert mapped == LAYERS[1:-1]
