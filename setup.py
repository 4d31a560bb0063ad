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

HOT_PACKAGES = ["support", "ir", "analysis", "text", "tablegen", "bytecode", "rewrite"]
HOT_MODULES = ["interfaces/function_checks", "interfaces/function_syntax", "dialects/scf/for_syntax"]
HOT_MODULES += ["frontends/gcc/reading"]
HOT_MODULES += [f"targets/spirv/{name}" for name in ("words", "plans", "body_reader", "body_writer", "structurizer")]
HOT_MODULES += ["declare/term_spec", "declare/term_format", "dialects/llvm/call_syntax", "dialects/llvm/memory_syntax"]
HOT_MODULES += [
    f"frontends/llvm_ir/{name}"
    for name in """lexer syntax type_parser value_parser instruction_parser parser
    attributes values calls body_builder""".split()
]
HOT_MODULES += [
    f"targets/llvm_ir/{name}" for name in "spelling state attributes attachments calls instructions bodies".split()
]
# These stay ordinary Python: they are cold, or users subclass and patch what they define.
COLD_MODULES = """
    support/cache support/version support/diagnostics support/extras support/output support/spelling support/collector
    support/response_files support/entry_points
    ir/types ir/arrays ir/enums ir/dialect ir/context ir/pickling
    support/stack tablegen/json_dump
""".split()


def has_c_compiler() -> bool:
    if os.name == "nt":
        return shutil.which("cl") is not None
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    return shutil.which(compiler) is not None and Path(sysconfig.get_path("include"), "Python.h").exists()


def extensions() -> list:
    if os.environ.get("BROGUE_COMPILE") == "0" or not has_c_compiler():
        return []
    from mypyc.build import mypycify

    paths = [
        path.as_posix()
        for package in HOT_PACKAGES
        for path in sorted(Path("src/brogue", package).rglob("*.py"))
        if path.stem != "__init__" and f"{package}/{path.stem}" not in COLD_MODULES
    ]
    paths += [f"src/brogue/{module}.py" for module in HOT_MODULES]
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
    for extension in built:
        if sys.platform == "linux":
            extension.extra_compile_args.append("-fno-plt")  # most calls go into libpython
    if sys.platform == "linux":
        built.append(Extension("brogue.cli.huge_pages", ["src/brogue/cli/huge_pages.c"], optional=True))
    return built


class ParallelBuild(build_ext):
    """Compiles the C files of an extension on all cores; setuptools would take them one by one."""

    def build_extensions(self) -> None:
        serial = self.compiler.compile

        def compile_all(sources, **options):
            objects = []
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                for done, paths in enumerate(pool.map(lambda one: serial([one], **options), sources), 1):
                    objects += paths
                    if done % 10 == 0:
                        print(f"brogue: compiled {done} of {len(sources)} C files", flush=True)
            return objects

        self.compiler.compile = compile_all
        super().build_extensions()


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
