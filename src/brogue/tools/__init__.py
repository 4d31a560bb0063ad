"""The workbench: tools that serve any dialect. Each package here stands behind one subcommand."""
