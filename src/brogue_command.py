"""The console scripts. This lies outside the package, to set up the collector and memory before that loads."""

import gc
import sys


def _use_huge_pages() -> None:
    try:
        __import__("brogue_huge_pages")
    except ImportError:  # it is built with the compiled core, on Linux
        pass


def _defer_package() -> None:
    """Put off running `brogue/__init__.py`, which imports the core, until one of its names is asked for."""
    from importlib.util import find_spec, module_from_spec

    spec = find_spec("brogue")
    assert spec is not None
    package = sys.modules["brogue"] = module_from_spec(spec)

    def finish(name: str) -> object:
        assert spec.loader is not None
        del package.__getattr__
        _use_huge_pages()
        spec.loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = finish


def run() -> None:
    gc.disable()
    if sys.argv[1:2] == ["cc"]:
        _defer_package()  # so that GCC parses its source meanwhile
    else:
        _use_huge_pages()
    from brogue.cli import main

    main.run()


def run_lsp() -> None:
    """`brogue-lsp`, for editors that take the path of a server but no subcommand."""
    sys.argv.insert(1, "lsp")
    run()
