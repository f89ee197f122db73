"""Which module holds which command. Their source is read, since importing them all would load the whole program."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources


@dataclass(frozen=True)
class Listing:
    name: str
    summary: str
    module: str


def _is_call(node: ast.expr, method: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == f"app.{method}"


def _declared(source: str) -> Iterator[tuple[str, str]]:
    """Each `@app.command()` with its docstring, and each `app.add_typer(group, name=..., help=...)`."""
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call(args=given) as call, *_]) if _is_call(call, "command"):
                name = ast.literal_eval(given[0]) if given else node.name.replace("_", "-")
                yield name, ast.get_docstring(node) or ""
            case ast.Expr(value=ast.Call(keywords=keywords) as call) if _is_call(call, "add_typer"):
                named = {each.arg: ast.literal_eval(each.value) for each in keywords}
                yield named["name"], named.get("help", "")


def commands_in(package: str) -> list[Listing]:
    """In the order of the alphabet."""
    found = [
        Listing(name, summary, f"{package}.{file.name.removesuffix('.py')}")
        for file in resources.files(package).iterdir()
        if file.name.endswith(".py")
        for name, summary in _declared(file.read_text("utf-8"))
    ]
    return sorted(found, key=lambda each: each.name)
