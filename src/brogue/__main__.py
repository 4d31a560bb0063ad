"""`python -m brogue`."""

from brogue.cli.main import run

run()
