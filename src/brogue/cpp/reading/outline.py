"""From tree-sitter's tree of a file or a class to its declarations, by name.

Every declaration has "kind", "name", "namespace" and "line". It may have "local" (static, or in an unnamed
namespace), "owner" (the qualifier of its name), "template" (its parameters) and "special" (the arguments of a
specialization). A member that is not public has "hidden", and a field may have "mutable" and "bits".
The rest depends on the kind:

    function   result parameters body body_line initializers static virtual explicit const friend deleted defaulted
    class      bases members fields        enum       scoped base cases        variable   type style arguments static
    alias      type                        using      target                   namespace  target

One with an owner is listed under "Owner::name". Using-directives are listed under `DIRECTIVES`.
"""

from __future__ import annotations

from typing import Any

from brogue.cpp.reading import CONVERSION, Declaration, Node
from brogue.cpp.reading.syntax import (
    ExpressionReader,
    Misread,
    Tree,
    child_of_type,
    constructor_or,
    has_word,
    is_broken,
    made_up_name,
    text_of,
    unread,
)

DIRECTIVES = "(directives)"

Table = dict[str, list[Declaration]]


def _bare(part: Any) -> str:
    return str(part if isinstance(part, str) else part[0])


def _is_const_method(declarator: Tree) -> bool:
    while declarator is not None and not declarator.type.endswith("function_declarator"):
        declarator = declarator.child_by_field_name("declarator") or next(reversed(declarator.named_children), None)
    return declarator is not None and has_word(declarator, "const")


class OutlineReader(ExpressionReader):
    def declarations(self, trees: list[Tree], table: Table, common: Declaration, owner: str = "") -> Table:
        """Add to `table` what some nodes declare. Each gets the keys of `common`; `owner` is the class around them."""
        for tree in trees:
            try:
                self.declare(tree, table, common | {"line": tree.start_point[0] + 1}, owner)
            except (AttributeError, IndexError, TypeError, ValueError, Misread):
                continue  # what cannot be read stays unknown
        return table

    def declare(self, tree: Tree, table: Table, common: Declaration, owner: str) -> None:
        kind = tree.type
        if kind == "namespace_definition":
            name = tree.child_by_field_name("name")
            words = [] if name is None or has_word(tree, "inline") else self.parts(name)
            inner: Declaration = {"namespace": "::".join(filter(None, [common["namespace"], *words]))}
            inner |= {"local": True} if name is None else {}
            self.declarations(tree.child_by_field_name("body").named_children, table, common | inner)
        elif kind in ("linkage_specification", "declaration_list", "ERROR"):
            self.declarations(tree.named_children, table, common, owner)
        elif kind == "template_declaration":
            template = self.template_parameters(tree.child_by_field_name("parameters"))
            outer = {"outer_template": common["template"]} if "template" in common else {}
            self.declare(tree.named_children[-1], table, common | outer | {"template": template}, owner)
        elif kind == "friend_declaration":
            self.declare(tree.named_children[-1], table, common | {"friend": True, "static": True}, owner)
        elif kind in ("class_specifier", "struct_specifier", "enum_specifier"):
            self._type(tree, table, common)
        elif kind == "alias_declaration":
            self._add(
                table, common | {"kind": "alias", "type": self.field(tree, "type")}, tree.child_by_field_name("name")
            )
        elif kind == "namespace_alias_definition":
            target = {"kind": "namespace", "target": self.name(tree.named_children[-1])}
            self._add(table, common | target, tree.child_by_field_name("name"))
        elif kind == "using_declaration":
            self._using(tree, table, common)
        elif kind in ("function_definition", "declaration", "field_declaration", "type_definition"):
            type = tree.child_by_field_name("type")
            if type is not None and type.child_by_field_name("body") is not None:
                self._type(type, table, common)
                if type.type == "union_specifier" and tree.child_by_field_name("declarator") is None:
                    # C++ may read only the member that it last wrote, so each can be a field of its own.
                    self.declarations(type.child_by_field_name("body").named_children, table, common, owner)
            for declarator in tree.children_by_field_name("declarator"):
                self._declarator(tree, declarator, table, common, owner)

    def _add(self, table: Table, declaration: Declaration, name: Tree, owner: str = "") -> None:
        *qualifier, last = self.parts(name)
        if qualifier[-1:] == ["$cppClass"] or (owner and qualifier and _bare(qualifier[-1]) == owner):
            qualifier = []  # a .td file's definitions are read as part of their class
        key = declaration["name"] = constructor_or(_bare(last), _bare(qualifier[-1]) if qualifier else owner)
        if not isinstance(last, str):
            declaration["special"] = last[1]
        if qualifier:
            declaration["owner"] = qualifier
            aliases = [each["target"] for each in table.get(_bare(qualifier[-1]), ()) if each["kind"] == "namespace"]
            key = f"{_bare((aliases[0] if aliases else qualifier)[-1])}::{key}"
        table.setdefault(key, []).append(declaration)

    def _using(self, tree: Tree, table: Table, common: Declaration) -> None:
        target = self.name(tree.named_children[-1])
        if has_word(tree, "namespace"):
            table.setdefault(DIRECTIVES, []).append(common | {"kind": "directive", "target": target})
        elif len(target) > 2:
            name = constructor_or(_bare(target[-1]), _bare(target[-2]))
            table.setdefault(name, []).append(common | {"kind": "using", "name": name, "target": target})

    def _type(self, tree: Tree, table: Table, common: Declaration) -> None:
        name, body = tree.child_by_field_name("name"), tree.child_by_field_name("body")
        if body is None:
            return
        if tree.type == "enum_specifier":
            if body.has_error:
                return
            cases = [
                [text_of(each.child_by_field_name("name")), self.field(each, "value")] for each in body.named_children
            ]
            is_scoped = has_word(tree, "class", "struct")
            declaration: Declaration = common | {"kind": "enum", "name": "", "scoped": is_scoped, "cases": cases}
            declaration["base"] = self.field(tree, "base")
            enum = "(enum)" + cases[0][0] if name is None else text_of(name)
            if name is None:
                table[enum] = [declaration]
            for case, _ in [] if is_scoped else cases:
                using = {"kind": "using", "name": case, "target": ["name", enum, case]}
                table.setdefault(case, []).append(common | using)
        else:
            declaration = common | self.members(body, "" if name is None else _bare(self.parts(name)[-1]))
            clause = child_of_type(tree, "base_class_clause")
            for base in [] if clause is None else clause.children:
                if base.type == "...":
                    declaration["bases"][-1] = ["pack", declaration["bases"][-1]]
                elif base.is_named and base.type not in ("access_specifier", "virtual"):
                    declaration["bases"].append(self.read(base))
        if name is not None:
            self._add(table, declaration, name)
        elif tree.type != "enum_specifier":
            table[made_up_name(tree)] = [declaration | {"name": made_up_name(tree)}]

    def members(self, body: Tree, owner: str) -> Declaration:
        members: Table = {}
        is_hidden = body.parent is not None and body.parent.type == "class_specifier"
        for each in body.named_children:
            if each.type == "access_specifier":
                is_hidden = text_of(each) != "public"
            self.declarations([each], members, {"namespace": ""} | ({"hidden": True} if is_hidden else {}), owner)
        fields = [
            name for name, listed in members.items() if listed[0]["kind"] == "variable" and not listed[0]["static"]
        ]
        return {"kind": "class", "members": members, "fields": fields, "bases": []}

    def initializer(self, value: Tree, has_equals: bool) -> tuple[str, list[Node]]:
        if value is None:
            return "", []
        if value.type in ("argument_list", "initializer_list") and not has_equals:
            return "(" if value.type == "argument_list" else "{", self.items(value)
        return "=", [self.read(value)]

    def _declarator(self, tree: Tree, declarator: Tree, table: Table, common: Declaration, owner: str) -> None:
        value, holder, following = None, tree, declarator.next_sibling
        width = following.named_children[0] if following is not None and following.type == "bitfield_clause" else None
        if width is not None and declarator.is_missing:
            return  # a bit-field without a name is padding
        while following is not None and following.type != ",":  # each of `int a = 1, b` has its own default
            value = following if following in tree.children_by_field_name("default_value") else value
            following = following.next_sibling
        if declarator.type == "init_declarator":
            holder = declarator
            value, declarator = (holder.child_by_field_name(name) for name in ("value", "declarator"))
        type, name = self.declarator(self.specified(tree), declarator)
        innermost = name
        while innermost.type == "qualified_identifier":
            innermost = innermost.named_children[-1]
        if innermost.type == "operator_cast":
            type = self.declarator(self.specified(innermost), innermost.child_by_field_name("declarator"))[0]
        is_static = has_word(tree, "static") or common.get("static", False)
        declaration = common | {"static": is_static} | ({"local": True} if is_static and not owner else {})
        if tree.type == "type_definition":
            declaration |= {"kind": "alias", "type": type}
        elif type[0] == "fn":
            declaration |= {"kind": "function", "result": type[1], "parameters": type[2]} | self._function(
                tree, declarator
            )
        else:
            style, arguments = self.initializer(value, child_of_type(holder, "=") is not None)
            type = unread(tree) if is_broken(tree) else type
            declaration |= {"kind": "variable", "type": type, "style": style, "arguments": arguments}
            declaration |= {"mutable": True} if has_word(tree, "mutable") else {}
            declaration |= {} if width is None else {"bits": self.read(width)}
        self._add(table, declaration, name, owner)
        assert innermost.type != "operator_cast" or declaration["name"] == CONVERSION

    def _function(self, tree: Tree, declarator: Tree) -> Declaration:
        body, listed = tree.child_by_field_name("body"), child_of_type(tree, "field_initializer_list")
        found = {
            "virtual": has_word(tree, "virtual") or text_of(declarator).endswith(("override", "final")),
            "const": _is_const_method(declarator),
            "explicit": child_of_type(tree, "explicit_function_specifier") is not None,
            "deleted": child_of_type(tree, "delete_method_clause") is not None,
            "defaulted": child_of_type(tree, "default_method_clause") is not None,
            "body": body is not None and text_of(body),
            "body_line": body is not None and body.start_point[0] + 1,
            "initializers": [
                [self.name(each.named_children[0]), *self.initializer(each.named_children[-1], False)]
                for each in ([] if listed is None else listed.named_children)
            ],
        }
        return {key: value for key, value in found.items() if value}
