from brogue.ods import Hooks

hooks = Hooks()


@hooks.native("CopyTag")
def copy_tag(old, new):
    new.op.set_attribute("tag", old.op.get_attribute("tag"))
