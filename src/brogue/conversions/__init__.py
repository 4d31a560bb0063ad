"""Passes that lower one dialect to another, each in a module named `<a>_to_<b>`."""
