"""Reports the padding in each struct, and an order of its fields that needs less."""

from typing import NamedTuple

from brogue.dialects.plugin import ArrayType, Member, StructType
from brogue.frontends import gcc


class Group(NamedTuple):
    """What moves as one: a field, or a run of bit-fields. Sizes are in bits."""

    members: list[Member]
    size: int
    align: int


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def groups_of(struct: StructType) -> list[Group]:
    runs: list[list[Member]] = []
    for member in struct.members:
        if member.is_bit_field and runs and runs[-1][-1].is_bit_field:
            runs[-1].append(member)
        else:
            runs.append([member])
    groups = []
    for run in runs:
        size, align = round_up(run[-1].offset + (run[-1].size or 0) - run[0].offset, 8), run[0].align
        if run[0].is_bit_field:  # a bit-field may not straddle its type's units, so keep the run within one
            align = min(1 << max(size - 1, 7).bit_length(), struct.align)
        groups.append(Group(run, size, align))
    return groups


def better_order(struct: StructType) -> tuple[list[Member], int]:
    """The members with the most aligned first, and the size that they then need."""

    def rank(group: Group) -> tuple[bool, bool, int]:
        first = group.members[0]
        is_flexible = isinstance(first.type, ArrayType) and not first.size
        return not first.is_artificial, is_flexible, 0 if first.is_artificial else -group.align

    end, members = 0, []
    for group in sorted(groups_of(struct), key=rank):
        end = round_up(end, group.align) + group.size
        members += group.members
    return members, round_up(end, struct.align)


@gcc.at_end
def report(unit: gcc.Unit) -> None:
    for struct in unit.structs:
        if struct.is_union or struct.size is None:
            continue
        padding = (struct.size - sum(member.size or 0 for member in struct.members)) // 8
        if padding <= 0 or not any(member.size for member in struct.members):
            continue
        print(f"struct {struct.name}: {struct.size // 8} bytes, {padding} of them padding")
        members, size = better_order(struct)
        if size < struct.size:
            shown = [each for each in members if not each.is_artificial and (each.name or not each.is_bit_field)]
            names = [member.name or "(unnamed)" for member in shown]
            print(f"  {size // 8} bytes in the order: {', '.join(names)}")
