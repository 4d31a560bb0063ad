"""The script behind `bitcode.py`: bitcode in, text out. It takes llvmlite's folder and its parent's id."""

import os
import sys
import threading
import time
from importlib import import_module


def _limit(size: int) -> None:
    """Time and memory beyond what is in use, ample for `size` bytes of bitcode."""
    resource = import_module("resource")
    with open("/proc/self/statm") as pages:
        memory = int(pages.read().split()[0]) * resource.getpagesize() + (512 << 20) + 500 * size
    seconds = int(time.process_time()) + 2 + size // 50_000
    for kind, most in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
        soft, hard = resource.getrlimit(kind)
        resource.setrlimit(kind, (most if soft == resource.RLIM_INFINITY else min(most, soft), hard))


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.05)
    os._exit(1)


def _main(folder: str, parent: str) -> None:
    sys.path.insert(0, folder)
    binding = import_module("llvmlite.binding")
    data = sys.stdin.buffer.read()
    if sys.platform == "linux":
        threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
        _limit(len(data))
    try:
        module = binding.parse_bitcode(data, binding.create_context())
        module.verify()
        text = str(module)
    except RuntimeError as error:
        sys.exit(str(error).removeprefix("LLVM bitcode parsing error").strip().partition("\n")[0])
    except UnicodeError:  # in LLVM's message, or in what it prints unescaped
        sys.exit("it is damaged")
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])
