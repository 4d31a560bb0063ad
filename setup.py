"""Compiles the hot modules with mypyc. With no C compiler, or with BROGUE_COMPILE=0, they install as they are."""

import os
import runpy
import shlex
import shutil
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

TUNED = ("ir", "text", "analysis", "rewrite")  # other C mostly calls Python, and -O1 compiles it in two thirds the time


def compiled_modules() -> list[str]:
    """The files that `tools/compiled_modules.txt` selects."""
    chosen: set[Path] = set()
    for line in Path("tools/compiled_modules.txt").read_text(encoding="utf-8").splitlines():
        if pattern := line.partition("#")[0].strip():
            found = set(Path("src/brogue").glob(pattern.removeprefix("!") + ".py"))
            if not found:
                raise RuntimeError(f"'{pattern}' in tools/compiled_modules.txt names no module")
            chosen = chosen - found if pattern.startswith("!") else chosen | found
    return sorted(path.as_posix() for path in chosen if path.stem != "__init__")


def flags_for(c_file: str) -> list[str]:
    is_tuned = "__native" not in c_file or any(f"__native_brogue___{package}___" in c_file for package in TUNED)
    return [] if is_tuned or os.name == "nt" else ["-O1"]


def has_c_compiler() -> bool:
    if os.name == "nt":
        return shutil.which("cl") is not None
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    return shutil.which(compiler) is not None and Path(sysconfig.get_path("include"), "Python.h").exists()


def extensions() -> list:
    if os.environ.get("BROGUE_COMPILE") == "0" or not has_c_compiler():
        return []
    from mypyc.build import mypycify

    paths = compiled_modules()
    flags = [
        "--follow-imports=silent",
        "--ignore-missing-imports",
        "--no-warn-unused-configs",
        "--no-warn-unused-ignores",
    ]
    print(f"brogue: translating {len(paths)} modules to C; BROGUE_COMPILE=0 skips this and the compiler", flush=True)
    # The library lies beside the package: mypyc derives each module's `__file__` from there.
    built = mypycify([*flags, *paths], opt_level="2", debug_level="0", group_name="brogue_compiled", multi_file=True)
    add_docstrings = runpy.run_path("tools/compiled_docstrings.py")["add_docstrings"]
    filled = [add_docstrings(Path(source), Path("src")) for extension in built for source in extension.sources]
    if sum(module is not None for module in filled) != len(paths):
        raise RuntimeError("mypyc's C has changed its form, so tools/compiled_docstrings.py needs an update")
    release_classes = runpy.run_path("tools/compiled_references.py")["release_classes"]
    if not sum(release_classes(Path(source)) for extension in built for source in extension.sources):
        raise RuntimeError("mypyc's C has changed its form, so tools/compiled_references.py needs an update")
    shorten_calls = runpy.run_path("tools/compiled_calls.py")["shorten_calls"]
    if not sum(shorten_calls(Path(source)) for extension in built for source in extension.sources):
        raise RuntimeError("mypyc's C has changed its form, so tools/compiled_calls.py needs an update")
    if not runpy.run_path("tools/compiled_layout.py")["shrink_objects"](Path("build"), sys.version_info < (3, 12)):
        raise RuntimeError("mypyc's C has changed its form, so tools/compiled_layout.py needs an update")
    if not runpy.run_path("tools/compiled_imports.py")["skip_typing"](Path("build")):
        raise RuntimeError("mypyc's C has changed its form, so tools/compiled_imports.py needs an update")
    if sys.platform == "linux":
        for extension in built:
            extension.extra_compile_args = [*extension.extra_compile_args, "-fno-plt"]  # most calls go into libpython
        built.append(Extension("brogue_huge_pages", ["src/brogue/cli/huge_pages.c"], optional=True))
    return built


class ParallelBuild(build_ext):
    """Compiles the C files of an extension on all cores; setuptools would take them one by one."""

    def build_extensions(self) -> None:
        serial = self.compiler.compile

        def compile_all(sources, extra_postargs, **options):
            def compile_one(source):
                return serial([source], extra_postargs=[*extra_postargs, *flags_for(source)], **options)

            objects = []
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                for done, paths in enumerate(pool.map(compile_one, sources), 1):
                    objects += paths
                    if done % 10 == 0:
                        print(f"brogue: compiled {done} of {len(sources)} C files", flush=True)
            return objects

        self.compiler.compile = compile_all
        super().build_extensions()


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
