"""The `brogue` command: one module for each subcommand."""
