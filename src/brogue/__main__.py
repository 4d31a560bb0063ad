"""`python -m brogue`."""

from brogue_command import run

run()
