"""The one description of an op, whether it was declared in Python or loaded from a .td file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, final

from brogue.ir.constraints import Constraint
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Position

# How many values, regions or blocks a field holds.
SINGLE: Final = 0
OPTIONAL: Final = 1
VARIADIC: Final = 2

# When a trait is checked: before the fields' constraints, with them, or after them.
STRUCTURAL: Final = 0
PREDICATE: Final = 1
ORDINARY: Final = 2

OPERAND_SEGMENTS: Final = "operandSegmentSizes"
RESULT_SEGMENTS: Final = "resultSegmentSizes"


@final
class Field:
    """An operand, result, region or successor. `segments` names the property that cuts a variadic into groups."""

    def __init__(
        self,
        name: str,
        constraint: Constraint | None = None,
        arity: int = SINGLE,
        effects: Sequence[str] = (),
        segments: str = "",
    ) -> None:
        self.name = name
        self.constraint = constraint
        self.arity = arity
        self.effects = tuple(effects)
        self.segments = segments
        self.index = 0
        self.variable_before = 0  # how many earlier fields of its list are optional or variadic


@final
class Property:
    """An attribute that belongs to the op. A `default` is stored in every op, unless the property is optional."""

    def __init__(
        self, name: str, constraint: Constraint, optional: bool = False, default: Attribute | None = None
    ) -> None:
        self.name = name
        self.constraint = constraint
        self.optional = optional
        self.default = default
        self.unspoken = default  # the value that a format leaves out, and takes the lack of one for


@final
class TypeRule:
    """The type of the field `target` is that of `source`, passed through `transform` if there is one."""

    def __init__(self, source: str, target: str, transform: Callable[[Any], Any] | None = None) -> None:
        self.source = source
        self.target = target
        self.transform = transform


@final
class Trait:
    """A property that ops share, known by its name.

    `verify(op)` and `verify_regions(op)` raise `op.error(...)`; the second runs once the op's regions are sound.
    Set `signature_only` if `verify` reads only operand types, result types and properties: its verdict is then
    remembered. `implies` lists traits that come with this one, and `parameters` is for whoever queries it.
    """

    def __init__(
        self,
        name: str,
        *,
        verify: Callable[[Any], None] | None = None,
        verify_regions: Callable[[Any], None] | None = None,
        signature_only: bool = False,
        implies: Sequence[Trait] = (),
        parameters: Sequence[Any] = (),
        type_rules: Callable[[OpSpec], list[TypeRule]] | None = None,
        stage: int = ORDINARY,
    ) -> None:
        self.name = name
        self.verify = verify
        self.verify_regions = verify_regions
        self.signature_only = signature_only
        self.implies = tuple(implies)
        self.parameters = tuple(parameters)
        self.type_rules = type_rules
        self.stage = stage

    def __repr__(self) -> str:
        return f"Trait({self.name!r})"


def _flatten(traits: Sequence[Trait], flat: list[Trait]) -> list[Trait]:
    for trait in traits:
        _flatten(trait.implies, flat)
        if trait not in flat:
            flat.append(trait)
    return flat


def _placed(fields: Sequence[Field]) -> list[Field]:
    placed: list[Field] = []
    variable = 0
    for field in fields:
        copy = Field(field.name, field.constraint, field.arity, field.effects, field.segments)
        copy.index, copy.variable_before = len(placed), variable
        if field.arity != SINGLE:
            variable += 1
        placed.append(copy)
    return placed


def count_variable(fields: list[Field]) -> int:
    """How many of a spec's fields are optional or variadic."""
    if not fields:
        return 0
    last = fields[-1]
    return last.variable_before if last.arity == SINGLE else last.variable_before + 1


@final
class OpSpec:
    """Fields, traits and syntax of an op. Its hooks are the methods of `cls`, the class of its instances."""

    def __init__(
        self,
        name: str,
        cls: Any,
        *,
        operands: Sequence[Field] = (),
        results: Sequence[Field] = (),
        properties: Sequence[Property] = (),
        regions: Sequence[Field] = (),
        successors: Sequence[Field] = (),
        traits: Sequence[Trait] = (),
        syntax: str | None = None,
        default_dialect: str = "",
        summary: str = "",
        position: Position | None = None,
        registered: bool = True,
    ) -> None:
        self.name = name
        self.dialect_name = name.partition(".")[0]
        self.dialect: Any = None  # set by the `Dialect` that takes this op
        self.cls = cls
        self.operands = _placed(operands)
        self.results = _placed(results)
        self.properties = list(properties)
        self.regions = _placed(regions)
        self.successors = _placed(successors)
        self.traits = _flatten(traits, [])
        self.syntax = syntax
        self.default_dialect = default_dialect
        self.summary = summary
        self.position = position
        self.registered = registered

        self.property_index = {entry.name: at for at, entry in enumerate(self.properties)}
        self.initial_properties: tuple[Attribute | None, ...] = tuple(
            [None if entry.optional else entry.default for entry in self.properties]
        )
        self.operand_segments = self.property_index.get(OPERAND_SEGMENTS, -1)
        self.result_segments = self.property_index.get(RESULT_SEGMENTS, -1)
        self.print_order: list[int] = sorted(self.property_index.values(), key=lambda at: self.properties[at].name)
        self._derive()

    def add_traits(self, traits: Sequence[Trait]) -> None:
        """For an op that is given an interface after its definition. Its class may have new hooks too."""
        _flatten(traits, self.traits)
        self._derive()

    def take_definition(self, other: OpSpec) -> None:
        """For an op that is defined anew while ops of it exist. They hold their properties in the same order."""
        assert other.property_index == self.property_index
        self.operands = other.operands
        self.results = other.results
        self.properties = other.properties
        self.regions = other.regions
        self.successors = other.successors
        self.traits = other.traits
        self.syntax = other.syntax
        self.default_dialect = other.default_dialect
        self.summary = other.summary
        self.position = other.position
        self.initial_properties = other.initial_properties
        self._derive()

    def _derive(self) -> None:
        """Work out what follows from the traits and the hooks."""
        self.trait_by_name = {trait.name: trait for trait in reversed(self.traits)}
        self.is_terminator = "IsTerminator" in self.trait_by_name
        self.is_isolated = "IsIsolatedFromAbove" in self.trait_by_name
        self.is_commutative = "IsCommutative" in self.trait_by_name
        self.is_constant = "ConstantLike" in self.trait_by_name
        self.is_symbol_table = "SymbolTable" in self.trait_by_name
        self.result_names: Callable[[Any], str | Sequence[str | None] | None] | None = self.hook("result_names")
        self.argument_names: Any = self.hook("argument_names")
        self.block_names: Any = self.hook("block_names")
        self.verify_symbol_uses: Callable[..., object] | None = self.hook("verify_symbol_uses")

        # These are built on first use, by the package that needs them, which alone knows their classes.
        self.checks: object = None
        self.compiled_syntax: object = None
        self.behaviour: object = None
        self.constructor_plan: object = None
        self._type_rules: list[TypeRule] | None = None

    def hook(self, name: str) -> Any:
        """The method of this name, or None."""
        return getattr(self.cls, name, None)

    def type_rules(self) -> list[TypeRule]:
        if self._type_rules is None:
            makers = [trait.type_rules for trait in self.traits if trait.type_rules is not None]
            self._type_rules = [rule for make in makers for rule in make(self)]
        return self._type_rules

    def __repr__(self) -> str:
        return f"OpSpec({self.name!r})"
