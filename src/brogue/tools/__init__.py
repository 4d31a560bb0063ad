"""The workbench: tools that serve any dialect.

Each package here stands behind one subcommand. It learns about ops only from their specs and interfaces, so it works
alike on built-in dialects, on those declared in Python, and on those loaded from a project's sources.
"""
