"""Source buffers, diagnostics, limits and safe output: what every other package stands on.

Input becomes a `source`, and an offset in it becomes the position of one of the `diagnostics`. Those are raised in an
`Error`, or go to the handler of the current thread. Readers hold their input to the `limits`, results leave through
`output`, and what is costly to build is kept in the `cache`. Nothing here knows of IR.
"""
