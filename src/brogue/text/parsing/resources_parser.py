"""Reading the `{-# ... #-}` section of a file, which holds its resources."""

from __future__ import annotations

from collections.abc import Iterator

from brogue.ir.resources import Resource
from brogue.text.lexer import STRING, unquote
from brogue.text.parsing.asm_parser import AsmParser


def hex_string_value(spelling: str) -> bytes | None:
    """The bytes of a token like `"0x01AB"`, or None if it is any other."""
    if not spelling.startswith('"0x'):
        return None
    try:
        data = bytes.fromhex(spelling[3:-1])
    except ValueError:
        return None
    return data if 2 * len(data) + 4 == len(spelling) else None  # `fromhex` skips spaces


def parse_resource_key(p: AsmParser, section: str = "resource") -> str:
    key = p.accept_keyword_or_string()
    if key is None:
        raise p.syntax_error(f"expected identifier key for '{section}' entry")
    return key


def parse_file_metadata(p: AsmParser) -> None:
    """Read from `{-#` to `#-}` into `p.resources`."""
    p.advance()
    for _ in _entries(p, "#-}"):
        start = p.start
        key = p.accept_keyword()
        if key is None:
            raise p.syntax_error("expected identifier key in file metadata dictionary")
        p.expect(":")
        if key != "dialect_resources" and key != "external_resources":
            raise p.syntax_error(f"unknown key '{key}' in file metadata dictionary", start)
        _parse_section(p, key == "external_resources")


def _entries(p: AsmParser, closer: str) -> Iterator[None]:
    """Stops at each entry of a list, and reads the commas and the closer."""
    if not p.accept(closer):
        yield
        while p.accept(","):
            yield
        p.require(closer, f"expected ',' or '{closer}'")


def _parse_section(p: AsmParser, external: bool) -> None:
    p.expect("{")
    for _ in _entries(p, "}"):
        start = p.start
        owner = p.accept_keyword()
        if owner is None:
            raise p.syntax_error("expected identifier key for 'resource' entry")
        p.expect(":")
        p.expect("{")
        if external:
            _parse_external_resources(p, owner)
        elif owner == "builtin":
            _parse_builtin_resources(p)
        elif p.context.dialect(owner) is not None:
            raise p.syntax_error(f"unexpected 'resource' section for dialect '{owner}'")
        else:
            raise p.syntax_error(f"dialect '{owner}' is unknown", start)


def _parse_builtin_resources(p: AsmParser) -> None:
    for _ in _entries(p, "}"):
        resource = p.resources.declare(parse_resource_key(p))
        p.expect(":")
        _parse_blob(p, resource)


def _parse_external_resources(p: AsmParser, owner: str) -> None:
    entries = p.resources.external_resources.setdefault(owner, [])
    for _ in _entries(p, "}"):
        key = parse_resource_key(p, "external_resources")
        p.expect(":")
        if p.spelling.startswith('"0x'):
            entries.append((key, _parse_blob(p, Resource(key))))
            continue
        if p.spelling == "true" or p.spelling == "false":
            entries.append((key, p.spelling == "true"))
        elif p.kind == STRING:
            entries.append((key, unquote(p.spelling)))
        else:
            raise p.syntax_error(f"expected string value for key '{key}'")
        p.advance()


def _parse_blob(p: AsmParser, resource: Resource) -> Resource:
    message = f"expected hex string blob for key '{resource.name}'"
    data = hex_string_value(p.spelling)
    if data is None:
        raise p.syntax_error(message)
    message += " to encode alignment in first 4 bytes"
    if len(data) < 4:
        raise p.syntax_error(message)
    alignment = int.from_bytes(data[:4], "little")
    if alignment & (alignment - 1):
        raise p.syntax_error(f"{message}, but got non-power-of-2 value: {alignment}")
    resource.fill(data[4:], alignment)
    p.advance()
    return resource
