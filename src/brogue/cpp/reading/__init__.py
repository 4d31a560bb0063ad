"""From C++ text to plain data. `sources` is the way in, and only a miss in the cache imports tree-sitter.

`index` scans all files for the names that they may declare. A file that is reached goes through `macros`, and
`outline` lists its declarations. Function bodies stay text until they are needed, and `syntax` then makes their trees.
`spelling` reads a lone type or signature, for the library's tables.

A tree is made of lists that start with their kind. A part of a name is a string, or `[string, template arguments]`;
the first part of `::name` is "".

    Types        name *parts | const T | ptr T | ref T | rref T | array T size | fn result parameters | decltype e
    Expressions  name *parts | int n type | float x type | str s | call f arguments | member e name is_arrow
                 index e i | unary sign e | postfix sign e | binary sign a b | logic sign operands | assign sign a b
                 choice test a b | comma a b | cast T e | braces T items | designated field e | new T arguments
                 lambda captures function | sizeof T | count pack | fold sign pack start | new_array T count
    Either       pack pattern | unread text | endless | text source | resolved entity
    Statements   Each has its line second: block statements | expr e | declare variables is_static | return e
                 if init test then else is_constexpr | loop init test step body tests_first | each variable range body
                 switch init subject statements | case e | break | continue | local declarations
                 label name | goto name

A parameter is `[type, name, default]`, and a variable `[type, name or names, "" or "=" or "(" or "{", arguments]`.
A declaration is a dictionary; `outline` has its keys.
"""

from typing import Any

Node = list[Any]
Declaration = dict[str, Any]

CONSTRUCTOR = "(constructor)"
DESTRUCTOR = "(destructor)"
CONVERSION = "(conversion)"
