"""Describes interfaces and builders, which only C++ uses."""

from __future__ import annotations

from typing import Any

from brogue.ods.describing.constraints import compact, qualified, text_of
from brogue.ods.description import MethodEntry, place_of
from brogue.tablegen import Dag, Record

KINDS = {"OpInterface": "op", "TypeInterface": "type", "AttrInterface": "attribute"}


def interface_name(interface: Record) -> str:
    return text_of(interface, "cppInterfaceName", "cppClassName")


def interface_class(interface: Record) -> str:
    return qualified(text_of(interface, "cppNamespace"), interface_name(interface))


def _parameters(dag: Dag | None) -> list[list[str]]:
    return [
        [text_of(each, "type"), name or "", text_of(each, "defaultValue")]
        if isinstance(each, Record)
        else [str(each), name or "", ""]
        for each, name in ([] if dag is None else dag.arguments)
    ]


def describe_builders(record: Record) -> list[MethodEntry]:
    return [
        compact(
            parameters=_parameters(each.dag("dagParams")),
            body=text_of(each, "body"),
            result=text_of(each, "returnType"),
            infers_context=each.boolean("hasInferredContextParam"),
        )
        for each in record.records("builders")
    ]


def describe_interface(record: Record, kind: str) -> Any:
    methods = [
        compact(
            name=text_of(each, "name"),
            result=text_of(each, "returnType"),
            parameters=_parameters(each.dag("arguments")),
            is_static=each.is_a("StaticInterfaceMethod"),
            body=text_of(each, "body"),
            default=text_of(each, "defaultBody"),
        )
        for each in record.records("methods")
    ]
    return compact(
        kind=kind,
        cpp=interface_class(record),
        place=place_of(record.position),
        bases=[interface_class(each) for each in record.records("baseInterfaces")],
        methods=methods,
        code=text_of(record, "extraClassDeclaration"),
        trait_code=text_of(record, "extraTraitClassDeclaration"),
        shared_code=text_of(record, "extraSharedClassDeclaration"),
        verify=text_of(record, "verify"),
    )
