"""Every public file that the built-in data needs, for making a mirror."""

from importlib import import_module
from pkgutil import walk_packages

from bench.data.download import PublicFile


def public_files() -> list[PublicFile]:
    """The `FILES` of each task's package, or of its module `sources`."""
    package = import_module("bench.tasks")
    modules = [
        import_module(module.name)
        for module in walk_packages(package.__path__, "bench.tasks.")
        if module.ispkg or module.name.endswith(".sources")
    ]
    return list(dict.fromkeys(file for module in modules for file in getattr(module, "FILES", ())))
