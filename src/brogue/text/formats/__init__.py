"""Assembly formats: the short declarations from which an op's parser and printer both follow.

`language` parses a format into elements, and `slots` ties those to the op's fields. `reading` and `writing` turn them
into steps. `ambiguity` finds the ops whose text would be misread, which are then printed in generic form.
`directives` has the `custom<>` directives that need no hook. `op_syntax` puts all this together for one op, on its
first use.
"""
