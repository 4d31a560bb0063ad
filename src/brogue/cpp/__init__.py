"""A C++ interpreter. It knows nothing of IR, and can reach only what its library's tables offer.

    files --reading--> outlines --lookup--> entities --overloads--> instances --statements--> closures

`reading` turns text into plain trees, and finds the files that declare a name. A `Program` puts those files and a
library together. Nothing is done before it is reached: a name is looked up when an expression is compiled, and a
function, or a branch in it, is compiled when it first runs. Each expression has a static type, so names, overloads
and conversions are settled once, and what is left is a closure over a frame.

`types` says how values are held. `tables` says how a library is written, and `library` has the tables of `std` and of
LLVM's ADT. What cannot be understood raises `Unknown` where it would have run, and is never guessed at.
"""
