"""Finds the dialects, include folders and C++ of a checkout, with no help from its build system.

`trees` lists the files under each root, and `outlines` skims the text of each .td file. From the outlines, `includes`
works out which file each include means, and `discovery` which files make each dialect. All of that is cached. The
context's `Projects` checks it against the disk once, and loads a dialect when its name is first met.
"""

from brogue.ods.projects.finder import Projects
from brogue.ods.projects.trees import Tree

__all__ = ["Projects", "Tree"]
