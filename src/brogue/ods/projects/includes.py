"""Which file each `include` means, and so which include folders a build would give.

An include can mean any file whose path ends with its name. One in the includer's own checkout wins, and then the one in
the earliest checkout. Within a checkout, the nearest wins. What is left of the winner's path is an include folder.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence

from brogue.ods.projects.outlines import Outline
from brogue.ods.projects.trees import Tree

_HEART_OF_MLIR = "/mlir/IR/OpBase.td"


class IncludeGraph:
    """`checkout` numbers the checkout of each file, the strongest first; `samples` are tests, examples and so on."""

    def __init__(self, trees: Sequence[Tree], outlines: dict[str, Outline]) -> None:
        self.outlines = outlines
        self.checkout: dict[str, int] = {}
        self.samples: set[str] = set()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        numbers: dict[str, int] = {}
        for tree in trees:
            owners = {path: tree.checkout_of(path) for path in tree.td_files if path not in self.checkout}
            for owner in sorted({tree.root, *owners.values()}, key=lambda each: (each.count("/"), each)):
                numbers.setdefault(owner, len(numbers))
            for path, owner in owners.items():
                self.checkout[path] = numbers[owner]
                self._by_name[os.path.basename(path)].append(path)
            self.samples.update(filter(tree.is_sample, owners))
        hearts = [path for path in self.checkout if path.endswith(_HEART_OF_MLIR) and path not in self.samples]
        self.copies_of_mlir = sorted({self.checkout[path] for path in hearts})
        self._resolved: dict[tuple[object, ...], dict[str, str]] = {}
        self._edges = {path: self._resolve_all(path) for path in self.checkout}
        self._closures: dict[str, set[str]] = {}

    def _resolve_all(self, path: str, avoided: Sequence[int] = ()) -> dict[str, str]:
        """From each file that `path` includes to the folder that finds it, or "" if it needs none."""
        key = (path, *avoided)
        if key in self._resolved:
            return self._resolved[key]
        found = self._resolved[key] = {}
        for name in self.outlines[path]["includes"]:
            beside = os.path.normpath(os.path.join(os.path.dirname(path), name))
            ending = "/" + os.path.normpath(name)
            matches = [each for each in self._by_name.get(os.path.basename(name), ()) if each.endswith(ending)]
            matches = [each for each in matches if self.checkout[each] not in avoided]
            if beside in self.checkout:
                found[beside] = ""
            elif matches:
                best = matches[0] if len(matches) == 1 else min(matches, key=lambda each: self._distance(path, each))
                found[best] = best.removesuffix(ending) or "/"
        return found

    def _distance(self, includer: str, path: str) -> tuple[bool, bool, int, int, int]:
        is_stray = path in self.samples and includer not in self.samples
        is_foreign = self.checkout[path] != self.checkout[includer]
        shared = len(os.path.commonpath([includer, path]).rstrip("/").split("/"))
        return is_stray, is_foreign, self.checkout[path], -shared, len(path)

    def included(self, path: str) -> set[str]:
        return set(self._edges[path])

    def closure(self, path: str) -> set[str]:
        """A file, and all that it includes, however indirectly."""
        if path not in self._closures:
            found, pending = {path}, [path]
            for each in pending:
                pending += [other for other in self._edges[each] if other not in found]
                found.update(self._edges[each])
            self._closures[path] = found
        return self._closures[path]

    def folders(self, paths: Iterable[str], avoided: Sequence[int] = ()) -> list[str]:
        """The include folders for some files of one checkout, as if the checkouts in `avoided` were not there."""
        pending = list(paths)
        own, seen = self.checkout[pending[0]], set(pending)
        ranks: dict[str, tuple[bool, int]] = {}
        for path in pending:
            for other, folder in (self._resolve_all(path, avoided) if avoided else self._edges[path]).items():
                if folder:
                    ranks.setdefault(folder, (self.checkout[other] != own, self.checkout[other]))
                if other not in seen:
                    seen.add(other)
                    pending.append(other)
        return sorted(ranks, key=lambda folder: ranks[folder])

    def all_folders(self) -> list[str]:
        """The include folders of all real files, the strongest checkout's first."""
        edges = [edge for found in self._edges.values() for edge in found.items()]
        edges.sort(key=lambda edge: self.checkout[edge[0]])
        return list(dict.fromkeys(folder for path, folder in edges if folder and path not in self.samples))
