from brogue.interfaces import InlineAware
from brogue.ods import Hooks

hooks = Hooks()
hooks.op("toy.*")(InlineAware)
