"""The loops that a model is made of. A kernel is a value that says all about one step, and can write its code."""
