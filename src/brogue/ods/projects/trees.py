"""The .td and C++ files under a folder. A listing is cached, and only the folders that have changed are read again."""

from __future__ import annotations

import json
import os
from functools import cached_property

from brogue.ods.cache import Cache
from brogue.support.cache import stamps

CPP_ENDINGS = (".h", ".hh", ".hpp", ".hxx", ".cpp", ".cc", ".cxx", ".inc", ".def")
_SAMPLE_WORDS = {"test", "unittest", "testing", "testdata", "example", "sample", "tutorial", "demo", "doc", "template"}
_VENDOR_FOLDERS = {"third_party", "third-party", "thirdparty", "3rdparty", "external", "externals", "extern", "vendor"}

Listing = list[str]
"""A folder's stamp, its subfolders, links to folders, .td files and C++ files, each joined by "/"; and its kind."""


def _kind(folder: str, names: set[str]) -> str:
    if ("CMakeCache.txt" in names and "CMakeLists.txt" not in names) or {"pyvenv.cfg", "conda-meta"} & names:
        return "built"
    if "llvm" in names and os.path.isfile(f"{folder}/mlir/include/mlir/IR/OpBase.td"):
        return "monorepo"
    return "checkout" if ".git" in names else ""


def _list(folder: str, stamped: str) -> Listing:
    folders: list[str] = []
    links: list[str] = []
    tables: list[str] = []
    sources: list[str] = []
    try:
        with os.scandir(folder) as found:
            entries = {entry.name: entry for entry in found}
    except OSError:
        entries = {}
    for name, entry in sorted(entries.items()):
        if name.startswith(".") or name in ("node_modules", "__pycache__"):
            continue
        if entry.is_symlink():
            is_file = os.path.isfile(entry.path)
            links += [name] if os.path.isdir(entry.path) and not name.startswith("bazel-") else []
        else:
            is_file = entry.is_file()
            folders += [name] if entry.is_dir() else []
        if is_file and name.lower().endswith(".td"):
            tables.append(name)
        elif is_file and name.endswith(CPP_ENDINGS):
            sources.append(name)
    return [stamped, *map("/".join, (folders, links, tables, sources)), _kind(folder, set(entries))]


def _names(joined: str) -> list[str]:
    return joined.split("/") if joined else []


class Tree:
    """One root, as it was when this object was made. All paths are absolute."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._listings: dict[str, Listing] = {}
        key = ["tree", root]
        lines = Cache().read(key)
        known: dict[str, Listing] = json.loads(lines[0]) if lines else {}
        links = self._walk(root, known)
        walked = [os.path.join(os.path.realpath(root), "")]
        for link in links:  # the list grows on the way
            target = os.path.join(os.path.realpath(link), "")
            if not any(target.startswith(each) or each.startswith(target) for each in walked):
                walked.append(target)
                links += self._walk(link, known)
        if self._listings != known:
            Cache().write_own(key, [json.dumps(self._listings)], __file__)

    def _walk(self, top: str, known: dict[str, Listing]) -> list[str]:
        """List the folders under `top`, and return the links to folders that it has."""
        level, links = [top], []
        while level:
            folders, level = level, []
            for folder, stamped in zip(folders, map(str, stamps(folders)), strict=True):
                listing = known.get(folder)
                if listing is None or listing[0] != stamped:
                    listing = _list(folder, stamped)
                if listing[5] == "built" and folder != self.root:
                    listing = [stamped, "", "", "", "", "built"]
                self._listings[folder] = listing
                if listing[5] == "monorepo":
                    level += self._parts_of_llvm(folder, _names(listing[1]))
                elif listing[1] or listing[2]:
                    level += [f"{folder}/{name}" for name in _names(listing[1])]
                    links += [f"{folder}/{name}" for name in _names(listing[2])]
        return links

    def _parts_of_llvm(self, folder: str, names: list[str]) -> list[str]:
        """Nearly all of LLVM's repository has nothing to do with MLIR, and its tests serve no project that holds it."""
        parts = [f"{folder}/{name}/{part}" for name in names if name != "llvm" for part in ("include", "lib")]
        if folder != self.root:
            return [f"{folder}/mlir/include", f"{folder}/mlir/lib"]
        return [f"{folder}/mlir", *(each for each in parts if not each.startswith(f"{folder}/mlir/"))]

    def _files(self, column: int) -> list[str]:
        listings = self._listings.items()
        return [f"{folder}/{name}" for folder, each in listings if each[column] for name in each[column].split("/")]

    @cached_property
    def td_files(self) -> list[str]:
        return self._files(3)

    @cached_property
    def cpp_files(self) -> list[str]:
        return self._files(4)

    @property
    def checkouts(self) -> list[str]:
        """The folders that show themselves to be the top of a project or of a build."""
        return [folder for folder, listing in self._listings.items() if listing[5]]

    def checkout_of(self, path: str) -> str:
        """The innermost checkout that holds a file: the root, or the folder of another project inside it."""
        folder = os.path.dirname(path)
        while len(folder) > len(self.root):
            parent, listing = os.path.dirname(folder), self._listings.get(folder)
            if (listing is not None and listing[5]) or os.path.basename(parent) in _VENDOR_FOLDERS:
                return folder
            folder = parent
        return self.root

    def is_sample(self, path: str) -> bool:
        """Whether a file lies among tests, examples or tutorials."""
        folders = os.path.dirname(path)[len(self.root) :].lower().replace("-", "/").replace("_", "/")
        return any(word.removesuffix("s") in _SAMPLE_WORDS for word in folders.split("/"))
