"""A program written against a release still finds its modules, names, arguments and settings."""

import ast
import inspect
import sys
from importlib import import_module

from django.conf import settings

from scheduler.aliases import MOVED
from tests.harness import ROOT

PACKAGES = ("config", "dashboard", "importer", "scheduler")
ABSENT = object()


def source_files(root):
    for package in PACKAGES:
        for path in sorted((root / package).rglob("*.py")):
            yield ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"), path


def public(body):
    """Each public name that these statements define, with its statement."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
        else:
            names = []
        yield from ((name, node) for name in names if not name.startswith("_") and name != "logger")


def breaks(owner, body, prefix):
    # Dataclasses, pydantic and forms keep their fields apart from their attributes.
    lists = ("__dataclass_fields__", "model_fields", "base_fields")
    declared = {field for name in lists for field in getattr(owner, name, ())}
    for name, node in public(body):
        today = getattr(owner, name, ABSENT)
        if today is ABSENT:
            is_only_annotated = isinstance(node, ast.AnnAssign) and not node.value and not declared
            if name not in declared and not is_only_annotated and name != "Meta":
                yield f"{prefix}{name} is gone"
        elif isinstance(node, ast.ClassDef) and name != "Meta":
            yield from breaks(today, node.body, f"{prefix}{name}.")
            for method in node.body:
                if getattr(method, "name", "") == "__init__" and (
                    fault := refusal(today.__init__, method.args)
                ):
                    yield f"{prefix}{name}(): {fault}"
        elif isinstance(node, ast.FunctionDef) and (fault := refusal(getattr(today, "fn", today), node.args)):
            yield f"{prefix}{name}: {fault}"


def refusal(function, released):
    """Why today's function would refuse a call that the released one took."""
    function = getattr(function, "__func__", function)
    if not inspect.isfunction(function):
        return None
    signature = inspect.signature(function)
    positional = [argument.arg for argument in released.posonlyargs + released.args]
    keywords = {
        argument.arg: default
        for argument, default in zip(released.kwonlyargs, released.kw_defaults, strict=True)
    }
    needed = positional[: len(positional) - len(released.defaults)]
    try:
        signature.bind(*needed, **{name: None for name, default in keywords.items() if default is None})
        signature.bind(*positional, **keywords)
        signature.bind(
            *released.posonlyargs, **{argument.arg: None for argument in released.args}, **keywords
        )
    except TypeError as error:
        return str(error)
    order = [name for name in signature.parameters if name in positional]
    return (
        None
        if order == [name for name in positional if name in order]
        else "its arguments have another order"
    )


def test_every_module_and_public_name_still_works(release):
    found = []
    for name, path in source_files(release):
        try:
            module = import_module(name)
        except ImportError as error:
            found.append(f"{name}: {error}")
        else:
            if "migrations" not in path.parts:
                found += breaks(module, ast.parse(path.read_text()).body, f"{name}:")
    assert not found, "\n".join(found)


def test_every_setting_is_still_there(release):
    topics = (path for path in (release / "config/settings").glob("[a-z]*.py"))
    names = {
        name for path in topics for name, _ in public(ast.parse(path.read_text()).body) if name.isupper()
    }
    assert [name for name in names if not hasattr(settings, name)] == []


def test_no_released_migration_has_changed(release):
    for _, path in source_files(release):
        if "migrations" in path.parts:
            assert (ROOT / path.relative_to(release)).read_bytes() == path.read_bytes(), path.name


def test_an_old_path_gives_the_very_same_module():
    from importer.feeds.store import closing

    from importer.feeds import redact

    assert redact is sys.modules["importer.http.secrets"]
    assert closing is import_module(MOVED["importer.feeds.store.closing"])


def test_jobmill_itself_uses_no_old_path():
    used = set()
    for name, path in source_files(ROOT):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                imported = {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
                used |= {f"{name} imports {old}" for old in imported & MOVED.keys()}
    assert not used
