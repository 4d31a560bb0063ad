"""`--view-op-graph`: ops as the nodes of a Graphviz picture, and blocks and ops with regions as its clusters.

One walk writes a node for each op and block argument, and notes the order of the ops. The edges of data flow are
written afterwards, when every value has its node. Each label is escaped, and the IR is left as it is.
"""

from __future__ import annotations

import sys

from brogue.ir.attributes import ArrayAttr, sorted_names
from brogue.ir.core import Block, Operation, Value
from brogue.ir.elements import ElementsAttr
from brogue.ir.term import Attribute
from brogue.passes.registry import define_pass
from brogue.text.printing.names import Names
from brogue.text.printing.options import PrintOptions
from brogue.text.quoting import quote

_MOST_ELEMENTS = 16
# Graphviz reads backslashes and entities in any label; in a record it also reads the marks of fields and ports.
_TEXT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_FIELD_ESCAPES = _TEXT_ESCAPES | str.maketrans({mark: "\\" + mark for mark in "{}<>|"})


@define_pass("view-op-graph", title="ViewOpGraph")
def view_op_graph(
    op: Operation,
    *,
    max_label_len: int = 20,
    print_attrs: bool = True,
    print_control_flow_edges: bool = False,
    print_data_flow_edges: bool = True,
    print_result_types: bool = True,
) -> bool:
    """Write a Graphviz picture of the ops to standard error."""
    graph = _Graph(op, max_label_len, print_attrs, print_result_types)
    edges = graph.control_edges if print_control_flow_edges else []
    edges += graph.data_edges() if print_data_flow_edges else []
    lines = ["digraph G {", "  compound = true;", *graph.lines, *(f"  {edge};" for edge in edges), "}", ""]
    sys.stderr.write("\n".join(lines))
    return False


class _Node:
    """An op or a block argument. An edge to a cluster aims at a blank node in it, and stops at its border."""

    def __init__(self, number: int, cluster: int = 0) -> None:
        self.number = number
        self.cluster = cluster

    def end(self, port: str, side: str) -> str:
        if self.cluster or not port:
            return f"v{self.number}"
        return f"v{self.number}:{port if port.isidentifier() else quote(port)}:{side}"


def _edge(tail: _Node, head: _Node, style: str, port: str = "") -> str:
    borders = [f"{key} = cluster_{node.cluster}, " for key, node in (("lhead", head), ("ltail", tail)) if node.cluster]
    result, argument = (f"res{port}", f"arg{port}") if port else ("", "")
    ends = f"{tail.end(result, 's')} -> {head.end(argument, 'n')}"
    return f"{ends}[{''.join(borders)}style = {style}]"


class _Graph:
    def __init__(self, root: Operation, longest: int, with_attributes: bool, with_types: bool) -> None:
        self.lines: list[str] = []
        self.control_edges: list[str] = []
        self._longest = longest
        self._with_attributes = with_attributes
        self._with_types = with_types
        self._count = 0
        self._sources: dict[Value, _Node] = {}
        self._uses: list[tuple[Value, _Node]] = []
        top = root
        while top.parent_op is not None:
            top = top.parent_op
        self._names = Names(top, PrintOptions(), False).values
        kinds = dict.fromkeys(op.name for op in root.walk(post_order=True))
        self._hues = {name: number / len(kinds) for number, name in enumerate(kinds)}
        self._op(root, "  ")

    def data_edges(self) -> list[str]:
        inside = [(value, user) for value, user in self._uses if value in self._sources]
        return [_edge(self._sources[value], user, "solid", self._port(value)) for value, user in inside]

    def _op(self, op: Operation, indent: str) -> _Node:
        if op.regions:
            node = self._open_cluster(self._cluster_label(op), indent)
            for region in op.regions:
                for block in region:
                    self._block(block, indent + "  ")
            self.lines.append(indent + "}")
        else:
            colour = f'fillcolor = "{self._hues[op.name]:f} 0.3 0.95"'
            node = self._node(f'{colour}, label = "{self._record(op)}", shape = Mrecord, style = filled', indent)
        self._uses += [(value, node) for value in op.operands]
        self._sources |= dict.fromkeys(op.results, node)
        return node

    def _block(self, block: Block, indent: str) -> None:
        self._open_cluster("", indent)
        for argument in block.arguments:
            label = self._definition(argument)
            self._sources[argument] = self._node(f'label = "{label}", shape = Mrecord', indent + "  ")
        previous = None
        for op in block:
            node = self._op(op, indent + "  ")
            if previous is not None:
                self.control_edges.append(_edge(previous, node, "dashed"))
            previous = node
        self.lines.append(indent + "}")

    def _node(self, attributes: str, indent: str) -> _Node:
        self._count += 1
        self.lines.append(f"{indent}v{self._count} [{attributes}];")
        return _Node(self._count)

    def _open_cluster(self, label: str, indent: str) -> _Node:
        cluster = self._count = self._count + 1
        self.lines.append(f"{indent}subgraph cluster_{cluster} {{")
        anchor = self._node('label = " ", shape = plain', indent + "  ")
        self.lines.append(f'{indent}  label = "{label}";')
        return _Node(anchor.number, cluster)

    def _cluster_label(self, op: Operation) -> str:
        label = _name_of(op)
        if self._with_types:
            label += f" : ({self._shortened(', '.join(map(str, op.result_types)))})"
        return label.translate(_TEXT_ESCAPES) + ("\\l" + self._attributes(op) if self._with_attributes else "")

    def _record(self, op: Operation) -> str:
        body = _name_of(op).translate(_FIELD_ESCAPES) + "\\l"
        if self._with_attributes and (attributes := self._attributes(op)):
            body += "\\l" + attributes
        operands = "|".join(f"<arg{self._port(value)}> {self._names[value]}" for value in op.operands)
        results = "|".join(self._definition(value) for value in op.results)
        fields = [f"{{{operands}}}" if operands else "", body, f"{{{results}}}" if results else ""]
        return "{" + "|".join(filter(None, fields)) + "}"

    def _definition(self, value: Value) -> str:
        type = " " + self._shortened(str(value.type)).translate(_FIELD_ESCAPES) if self._with_types else ""
        return f"<res{self._port(value)}> {self._names[value]}{type}"

    def _port(self, value: Value) -> str:
        return self._names[value].replace("%", "_").replace("#", "_")

    def _attributes(self, op: Operation) -> str:
        entries = {**op.properties, **op.attributes}
        lines = [f"{quote(name)[1:-1]}: {self._attribute(entries[name])}" for name in sorted_names(entries)]
        return "".join(line.translate(_FIELD_ESCAPES) + "\\l" for line in lines)

    def _attribute(self, attribute: Attribute) -> str:
        if isinstance(attribute, ElementsAttr) and attribute.shaped_type.has_static_shape:
            if attribute.is_splat:
                return str(attribute)
            if attribute.num_elements > _MOST_ELEMENTS:
                rank = attribute.shaped_type.rank
                return f"{'[' * rank}...{']' * rank} : {attribute.type}"
        if isinstance(attribute, ArrayAttr) and len(attribute) > _MOST_ELEMENTS:
            return "[...]"
        return self._shortened(str(attribute))

    def _shortened(self, text: str) -> str:
        return text if len(text) <= self._longest else text[: self._longest] + "..."


def _name_of(op: Operation) -> str:
    """As the generic form spells it, so that it has no control characters."""
    return quote(op.name)[1:-1]
