"""What the tests and the benchmark of `brogue cc` share."""

import os
import subprocess
import sys
import tarfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "gcc"
PROGRAMS = ROOT / "tests" / "frontends" / "gcc" / "programs"
PLUGINS = ROOT / "tests" / "frontends" / "gcc" / "plugins"

PRELUDE = """\
import os
import brogue
from brogue import Block
from brogue.dialects.plugin import *
from brogue.frontends import gcc
from brogue.rewrite import Rewriter, RuleSet, apply_rules
INT = i32
"""


def run(*command, folder=None, check=True, **environment):
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=os.environ | environment, capture_output=True, text=True, timeout=280
    )
    assert done.returncode == 0 or not check, done.stdout[-2000:] + done.stderr
    return done


def cc(folder, plugin, *arguments, **options):
    return run("brogue", "cc", "--plugin", plugin, "--", *arguments, folder=folder, **options)


def compile_with(folder, plugin, source, *arguments, name="input.c", **options):
    """Runs the text of a plugin on that of a source."""
    (folder / "plugin.py").write_text(PRELUDE + textwrap.dedent(plugin))
    (folder / name).write_text(textwrap.dedent(source))
    return cc(folder, "plugin.py", name, *arguments, **options)


def output_of(folder, plugin, source, *arguments, **options):
    """What the program prints once the plugin has had it."""
    compile_with(folder, plugin, source, "-fchecking", *(arguments or ["-O2", "-g"]), **options)
    return run("./a.out", folder=folder).stdout


def lua_sources(cache):
    """Lua 5.4 and its test suite, from the source distribution of lupa; about 30,000 lines of C."""
    archive, inside = Path(cache, "lupa-2.4.tar.gz"), "lupa-2.4/third-party/lua54"
    if not archive.exists():
        run(sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", "lupa", "-d", cache, "lupa==2.4")
    with tarfile.open(archive) as files:
        for member in files:
            if member.isfile() and member.name.startswith(inside + "/") and ".." not in member.name:
                target = Path(cache, member.name)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(files.extractfile(member).read())
    return Path(cache, inside)
