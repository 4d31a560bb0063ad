"""The dialects that come with brogue. Each package has a `DIALECT`, and is imported on first use.

A `Context` finds a dialect by the name of its folder, when the parser first meets one of its ops, types or attributes.
Importing the package declares those. Its folds and canonical forms lie in `rules`, which is imported when a pass first
needs them. A pass whose name starts with the dialect's lies in the same folder, and is imported when it is asked for.
"""
