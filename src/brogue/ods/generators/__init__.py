"""What `brogue tblgen` writes about dialects.

Each generator takes dialects and returns text. It works from their classes and specs, so it serves Python dialects too.
`report` lists what is checked and what is left to C++, and asks `satisfiability` for constraints that nothing meets.
`skeletons` turns the same gaps into a file of hooks. `documentation` writes Markdown, and `stubs` a .pyi file.
`annotations` gives the Python types that skeletons and stubs show.
"""
