"""Notebooks, Typer and the pages' cache ask for signatures, and Python then evaluates the annotations."""

import inspect
import pkgutil
from importlib import import_module

import icdcore


def functions_in(module):
    own = [thing for thing in vars(module).values() if getattr(thing, "__module__", "") == module.__name__]
    methods = [method for thing in own if inspect.isclass(thing) for method in vars(thing).values()]
    return filter(inspect.isfunction, own + methods)


def test_every_signature_can_be_read():
    names = [found.name for found in pkgutil.walk_packages(icdcore.__path__, "icdcore.")]
    unreadable = set()
    for name in names:
        for function in functions_in(import_module(name)) if "__main__" not in name else ():
            try:
                inspect.signature(function)
            except NameError, TypeError:
                unreadable.add(inspect.getfile(import_module(name)))
    assert len(names) > 100 and not unreadable, "\n".join(["Defer the annotations of:", *unreadable])
