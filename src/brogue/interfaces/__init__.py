"""What passes may ask of an op without knowing it.

An interface is a subclass of `Operation` that an op's class derives from beside `Op`; `isinstance` asks for it.
Its `TRAITS` are added to the op's, after those that the op lists itself.
"""
