"""Takes each `.spv` file in some folders through brogue's reader, its text form and its writer.

A binary counts if spirv-val accepts it. It passes if what brogue writes is valid too, and says the same.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from lib.meaning import Failed, pipe
from lib.spirv_facts import differences

import brogue
from brogue.targets.spirv import deserialize, serialize

VALIDATE = ["spirv-val", "--scalar-block-layout", "-"]


def outcome(path: Path) -> tuple[str, str]:
    """How far the binary gets, and why no further."""
    before = path.read_bytes()
    try:
        pipe(before, VALIDATE)
    except Failed:
        return "invalid before", ""
    try:
        after = serialize(brogue.parse(str(deserialize(before, path.name))))
    except brogue.Error as error:
        return "refused", error.message
    try:
        pipe(after, VALIDATE)
    except Failed as error:
        return "invalid after", str(error)
    found = differences(before, after)
    return "different" if found else "the same", "; ".join(found[:3])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--floor", type=float, default=100, metavar="PERCENT", help="the least that must pass")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth file")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for path in sorted(path for folder in options.folders for path in folder.rglob("*.spv"))[:: options.every]:
        kind, reason = outcome(path)
        counts[kind] += 1
        if reason:
            print(f"{path}: {kind}: {reason}", flush=True)
    total = counts.total() - counts["invalid before"]
    print(f"{counts['the same']} of {total} pass ({', '.join(f'{count} {kind}' for kind, count in counts.items())})")
    return int(not total or 100 * counts["the same"] < options.floor * total)


if __name__ == "__main__":
    sys.exit(main())
