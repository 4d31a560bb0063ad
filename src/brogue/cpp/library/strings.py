"""StringRef.h, Twine.h, StringExtras.h, StringSwitch.h, raw_ostream.h, FormatVariadic.h and <string>.

All strings are `str`, so a method that changes one gets its place. A stream is any object with `write(text)`.
"""

from __future__ import annotations

import operator
import re
import string
from typing import Any

from brogue.cpp.closures import foldable
from brogue.cpp.conversions import USER, Ranked, as_number
from brogue.cpp.deduction import range_of
from brogue.cpp.functions import Call, Special, function_of, operation
from brogue.cpp.limits import ELEMENTS_PER_STEP, allocate, paid
from brogue.cpp.overloads import implicit
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import OPAQUE, Header, Table
from brogue.cpp.types import (
    CHAR,
    LONG,
    TEXT,
    VOID,
    Enum,
    Expr,
    Layout,
    Native,
    apply,
    load,
    nothing,
    place_of,
    same,
    store,
)

HEADER = Header()
NPOS = (1 << 64) - 1
_CHARACTERS = bytes(range(256)).decode("ascii", "surrogateescape")  # a negative code counts from the end


class Slice(str):
    """A string that knows where in a longer text it lies, for code that counts with `const char *`."""

    whole: str
    start: int


def slice_of(whole: str, start: int, end: int | None = None) -> Slice:
    made = Slice(whole[start : start + 256 if end is None else end])
    made.whole, made.start = whole, start
    return made


def _moved(text: Any, count: int) -> Slice:
    return slice_of(getattr(text, "whole", text), getattr(text, "start", 0) + count)


def _counted(text: Any, count: int) -> str:
    start = getattr(text, "start", 0)
    return slice_of(getattr(text, "whole", text), start, start + count)


def character(code: int) -> str:
    return _CHARACTERS[code & 255]


def codes_of(text: str) -> Any:
    return memoryview(text.encode("utf-8", "surrogateescape")).cast("b")


def _text(codes: Any) -> str:
    return bytes([each & 255 for each in codes]).decode("utf-8", "surrogateescape")


def _consume(place: Any, rest: str) -> bool:
    return rest != load(place) and store(place, rest)


def _integer(text: str, radix: int, place: Any, type: Any, is_whole: bool) -> str | None:
    """Stores the number at the start of a text, and gives the rest; None if there is no number that fits."""
    found = re.match(
        {0: r"-?(0x[0-9a-fA-F]+|0b[01]+|\d+)", 2: "-?[01]+", 16: "-?[0-9a-fA-F]+"}.get(radix, r"-?\d+"), text[:4000]
    )
    if found is None or (is_whole and found.end() != len(text)):
        return None
    value = int(found[0], radix or (0 if found[0].lstrip("-")[1:2] in ("x", "b") else 10))
    return text[found.end() :] if type.low <= value <= type.high and store(place, value) else None


def _split_into(text: str, parts: list[str], separator: str, most: int, keeps_empty: bool) -> None:
    parts += [each for each in text.split(separator, most) if each or keeps_empty]


def _position(text: str, test: Native, start: int = 0) -> int:
    return next((at for at in range(start, len(text)) if test(text[at])), NPOS)


def _append(place: Any, text: str) -> Any:
    allocate(len(text))
    store(place, load(place) + text)
    return place


def _joined(texts: Any, gap: str) -> str:
    allocate(sum(map(len, texts)) + len(gap) * len(texts))
    return gap.join(texts)


def _camel_case(text: str, is_capital: bool) -> str:
    first = text[:1].upper() if is_capital else text[:1]
    return first + re.sub(r"_([a-z])", lambda found: found[1].upper(), text[1:])


def _is_not_double(text: str, place: Any, _: bool) -> bool:
    is_number = re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?|[-+]?(inf|INFINITY|nan|NaN)", text)
    return not (is_number and store(place, float(text)))


def _spliced(place: Any, start: int, count: int, text: str = "") -> Any:
    store(place, paid(load(place)[:start] + text + load(place)[start:][count:]))
    return place


_BLANKS = " \t\n\v\f\r"
HEADER.cls("llvm::StringRef", layout=Layout(str), element="char", items=codes_of, members={
    "new(const char *)": foldable(lambda text: text or ""),
    "new(const char *, size_t)": _counted,
    "new(Iterator<char>, size_t)": lambda at, count: _text(at[0][at[1] :][:count]),
    "static size_t npos": NPOS,
    "size_t size|length()": lambda text: len(text) if text.isascii() else len(codes_of(text)),
    "bool empty()": operator.not_,
    "std::string str()": str,
    "const char *data|c_str()": same,
    "<A> StringRef copy(A &)": same,
    "bool equals(StringRef)": str.__eq__,
    "bool equals_insensitive(StringRef)": lambda text, other: text.lower() == other.lower(),
    "int compare(StringRef)": lambda text, other: (text > other) - (text < other),
    "bool starts_with|startswith(Twine)": str.startswith,
    "bool ends_with|endswith(Twine)": str.endswith,
    "bool contains(Twine)": str.__contains__,
    "size_t count(Twine)": str.count,
    "size_t find(Twine, size_t = 0)": lambda text, part, start: text.find(part, start) & NPOS,
    "size_t rfind(Twine)": lambda text, part: text.rfind(part) & NPOS,
    "size_t find_first_of(Twine, size_t = 0)": lambda text, some, start: _position(text, some.__contains__, start),
    "size_t find_first_not_of(Twine, size_t = 0)":
        lambda text, some, start: _position(text, lambda each: each not in some, start),
    "size_t find_last_of(Twine)": lambda text, some: max(map(text.rfind, some)) & NPOS,
    "size_t find_last_not_of(Twine)": lambda text, some: len(text.rstrip(some)) - 1 & NPOS,
    "size_t find_if(function_ref<bool(char)>, size_t = 0)":
        lambda text, test, start: _position(text, lambda each: test(ord(each)), start),
    "size_t find_if_not(function_ref<bool(char)>, size_t = 0)":
        lambda text, test, start: _position(text, lambda each: not test(ord(each)), start),
    "StringRef take_until(function_ref<bool(char)>)":
        lambda text, test: text[: _position(text, lambda each: test(ord(each)))],
    "StringRef drop_until(function_ref<bool(char)>)":
        lambda text, test: text[_position(text, lambda each: test(ord(each))) :],
    **{
        f"bool {name}_insensitive(Twine)": lambda text, part, test=test: test(text.lower(), part.lower())
        for name, test in (("starts_with", str.startswith), ("ends_with", str.endswith), ("contains", str.__contains__))
    },
    "int compare_insensitive(StringRef a)": "return StringRef(lower()).compare(a.lower());",
    "size_t find_insensitive(Twine, size_t = 0)":
        lambda text, part, start: text.lower().find(part.lower(), start) & NPOS,
    "bool consume_front_insensitive(StringRef) &":
        lambda place, part: load(place).lower().startswith(part.lower()) and store(place, load(place)[len(part) :]),
    "using iterator|const_iterator": "Iterator<char>",
    "using size_type": "size_t",
    "Range<uint8_t> bytes()": lambda text: text.encode("utf-8", "surrogateescape"),
    "bool getAsDouble(double &, bool = true)": _is_not_double,
    "StringRef substr(size_t, size_t = npos)": lambda text, start, count: text[start:][:count],
    "StringRef slice(size_t, size_t)": lambda text, start, end: text[start:end],
    "StringRef drop_front(size_t = 1)": lambda text, count: text[count:],
    "StringRef drop_back(size_t = 1)": lambda text, count: text[: len(text) - count],
    "StringRef take_front(size_t = 1)": lambda text, count: text[:count],
    "StringRef take_back(size_t = 1)": lambda text, count: text[max(len(text) - count, 0) :],
    "StringRef take_while(function_ref<bool(char)>)":
        lambda text, test: text[: _position(text, lambda each: not test(ord(each)))],
    "StringRef drop_while(function_ref<bool(char)>)":
        lambda text, test: text[_position(text, lambda each: not test(ord(each))) :],
    **{
        f"StringRef {name}()": lambda text, strip=strip: strip(text, _BLANKS)
        for name, strip in (("trim", str.strip), ("ltrim", str.lstrip), ("rtrim", str.rstrip))
    },
    "StringRef trim(Twine)": str.strip,
    "StringRef ltrim(Twine)": str.lstrip,
    "StringRef rtrim(Twine)": str.rstrip,
    "std::string lower()": str.lower,
    "std::string upper()": str.upper,
    "std::pair<StringRef, StringRef> split(Twine)": lambda text, separator: list(text.partition(separator)[::2]),
    "std::pair<StringRef, StringRef> rsplit(Twine)":
        lambda text, separator: list(text.rpartition(separator)[::2]) if separator in text else [text, ""],
    "void split(SmallVector<StringRef> &, Twine, int = -1, bool = true)": _split_into,
    "bool consume_front(StringRef) &": lambda place, part: not part or _consume(place, load(place).removeprefix(part)),
    "bool consume_back(StringRef) &": lambda place, part: not part or _consume(place, load(place).removesuffix(part)),
    "<T> bool getAsInteger(unsigned, T &, "
    "@type<T>)": lambda *given: _integer(*given, True) is None,  # type: ignore[call-arg]
    "<T> bool consumeInteger(unsigned, T &, @type<T>) &": lambda place, radix, out, type: (
        (rest := _integer(load(place), radix, out, type, False)) is None or not store(place, rest)
    ),
})  # fmt: skip
HEADER.alias("llvm::StringLiteral std::string_view", "llvm::StringRef")
HEADER.cls("std::string", "StringRef", from_items=lambda cls: _text, members={
    "new(const char *)": foldable(lambda text: text or ""),
    "new(StringRef)": same,
    "explicit new(const char *, size_t)": _counted,
    "explicit new(Iterator<char>, size_t)": lambda at, count: _text(at[0][at[1] :][:count]),
    "explicit new(size_t, char)": lambda count, code: character(code) * allocate(count),
    "explicit new(Iterator<char>, Iterator<char>)": lambda first, last: _text(first[0][first[1] : last[1]]),
    "explicit new(Range<StringRef>)": lambda texts: _joined(texts, ""),
    "std::string substr(size_t, size_t = npos)": lambda text, start, count: text[start:][:count],
    "Place<std::string> operator+=(Twine) &": _append,
    "Place<std::string> append|push_back(Twine) &": _append,
    "Place<std::string> append(size_t, char) &":
        lambda place, count, code: _append(place, character(code) * allocate(count)),
    "Place<std::string> append(Iterator<char>, Iterator<char>) &":
        lambda place, a, b: _append(place, _text(a[0][a[1] : b[1]])),
    "Place<std::string> insert(size_t, Twine) &": lambda place, at, text: _spliced(place, at, 0, text),
    "Place<std::string> erase(size_t = 0, size_t = npos) &": _spliced,
    "Place<std::string> replace(size_t, size_t, Twine) &": _spliced,
    "void assign(Twine) &": store,
    "void clear() &": lambda place: store(place, ""),
    "void pop_back() &": lambda place: store(place, load(place)[:-1]),
    "void resize|truncate(size_t) &":
        lambda place, count: store(place, load(place)[:count].ljust(allocate(count), "\0")),
    "void reserve(size_t)": nothing,
})  # fmt: skip
HEADER.alias("<N = int> llvm::SmallString", "std::string")


def _accept_twine(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    if operand.type is CHAR:
        return USER, apply(cls, character, operand)
    if operand.type is TEXT:
        return USER, operand
    found = implicit(scope, operand, scope.world.library("llvm::StringRef"), 1)
    if found is None and (elements := range_of(operand.type)) is not None and elements[0] is CHAR:
        return USER, apply(cls, _text, operand)
    return found and (USER + found[0] // 10, found[1])


HEADER.cls("llvm::Twine", layout=Layout(str), accepts=_accept_twine, members={
    "explicit new(int64_t)": str,
    "explicit new(uint64_t)": str,
    "explicit new(int)": str,
    "explicit new(unsigned)": str,
    "explicit new(char)": character,
    "explicit new(Twine, Twine)": lambda text, other: paid(text + other),
    "std::string str()": same,
    "Twine concat(Twine)": lambda text, other: paid(text + other),
    "bool isTriviallyEmpty()": lambda text: not text,
    "<B> StringRef toStringRef|toNullTerminatedStringRef(B &)": same,
    "void print(raw_ostream &)": lambda text, out: out.write(text),
    "static Twine utohexstr(uint64_t)": lambda number: f"{number:x}",
})  # fmt: skip


class StringStream:
    """Writes to the string or the vector of characters at a place."""

    def __init__(self, place: Any) -> None:
        self.place = place

    def write(self, text: str) -> None:
        if isinstance(load(self.place), list):
            load(self.place).extend(codes_of(paid(text)))
        else:
            _append(self.place, text)

    @property
    def text(self) -> str:
        held = load(self.place)
        return held if isinstance(held, str) else _text(held)


def appending(signature: str, spell: Native) -> Table:
    """For a method that adds `spell(this, *rest)` to its first argument, a string or a vector, which `TEXT` marks."""
    return {
        signature.replace("TEXT", "std::string &"): lambda this, place, *rest: _append(place, spell(this, *rest)),
        signature.replace("TEXT", "SmallVector<char> &"): lambda this, out, *rest: out.extend(
            codes_of(spell(this, *rest))
        ),
    }


def writer(spell: Native = same) -> Native:
    def write(stream: Any, value: Any) -> Any:
        text = value if spell is same else spell(value)
        stream.write(text if len(text) < ELEMENTS_PER_STEP else paid(text))
        return stream

    return write


def _write_enum(call: Call) -> Expr | None:
    operand = call.arguments[0]
    if not isinstance(operand.type, Enum) or call.this is None:
        return None
    return apply(call.this.type.borrowed, writer(operand.type.text or str), call.this, as_number(operand, LONG))


def stream_members(stream: str) -> Table:
    """What any stream can write. `stream` is the class that `<<` gives back."""
    writers = {
        "const char *": writer(),
        "StringRef": writer(),
        "Twine": writer(),
        "char": writer(_CHARACTERS.__getitem__),
        "double": writer("{:e}".format),
    }
    writers |= dict.fromkeys(("int", "unsigned", "int64_t", "uint64_t"), writer(str))
    return {f"{stream} &operator<<({type})": write for type, write in writers.items()} | {
        "void operator<<()": Special(_write_enum)
    }


def escaped(text: str) -> str:
    return "".join(
        chr(code) if 32 <= code < 127 and code not in b'"\\' else "\\\\" if code == 92 else f"\\{code:02X}"
        for code in text.encode("utf-8", "surrogateescape")
    )


HEADER.cls("llvm::raw_ostream", layout=OPAQUE, members={
    **stream_members("raw_ostream"),
    "raw_ostream &indent(unsigned)": writer(lambda count: " " * allocate(count)),
    "raw_ostream &write_hex(uint64_t)": writer("{:x}".format),
    "raw_ostream &write_escaped(StringRef)":
        writer(lambda text: text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\t", "\\t")),
    "raw_ostream &write(char)": writer(character),
    "raw_ostream &write(const char *, size_t)": lambda out, text, count: writer()(out, _counted(text, count)),
    "void flush()": nothing,
})  # fmt: skip
HEADER.cls("llvm::raw_string_ostream", "raw_ostream", members={
    "explicit new()":
        Special(lambda call: apply(call.explicit[0], StringStream, Expr(VOID, place_of(call.arguments[0])))),
    "std::string str()": lambda stream: stream.text,
})  # fmt: skip
HEADER.alias("llvm::raw_svector_ostream", "llvm::raw_string_ostream")
HEADER.cls(
    "std::ostringstream", "llvm::raw_string_ostream", layout=Layout(lambda: StringStream(([""], 0)), is_object=True)
)
HEADER.alias("std::stringstream", "std::ostringstream")
HEADER.cls("llvm::ListSeparator", layout=Layout(lambda: ["", ", "], is_object=True), members={
    "explicit new(StringRef)": lambda text: ["", text],
    "operator StringRef()": lambda state: (state[0], store((state, 0), state[1]))[0],
})  # fmt: skip


def spelled_by(scope: Scope, operand: Expr) -> Expr:
    """What `<<` writes for a value."""
    stream = scope.world.library("llvm::raw_ostream")
    write, _ = function_of(
        scope, [stream.borrowed, operand.type.borrowed], lambda inner, both: operation(inner, "<<", *both)
    )

    def spell(value: Any) -> str:
        write(out := StringStream(([""], 0)), value)
        return out.text

    return apply(scope.world.library("std::string"), spell, operand)


def _case(state: list[Any], matches: bool, value: Any) -> list[Any]:
    state += [value] if matches and len(state) == 1 else []
    return state


HEADER.cls("<T, R = T> llvm::StringSwitch", layout=OPAQUE, members={
    "explicit new(StringRef)": lambda text: [text],
    "StringSwitch &Case(StringRef, T)": lambda state, text, value: _case(state, state[0] == text, value),
    "StringSwitch &Cases(Range<StringRef>, T)": lambda state, texts, value: _case(state, state[0] in texts, value),
    **{
        f"StringSwitch &Cases({'StringRef, ' * count}T)": lambda state, *rest: _case(
            state, state[0] in rest[:-1], rest[-1]
        )
        for count in range(2, 7)
    },
    "StringSwitch &CaseLower(StringRef, T)":
        lambda state, text, value: _case(state, state[0].lower() == text.lower(), value),
    "StringSwitch &StartsWith(StringRef, T)": lambda state, text, value: _case(state, state[0].startswith(text), value),
    "StringSwitch &EndsWith(StringRef, T)": lambda state, text, value: _case(state, state[0].endswith(text), value),
    "StringSwitch &StartsWithLower(StringRef, T)":
        lambda state, text, value: _case(state, state[0].lower().startswith(text.lower()), value),
    "StringSwitch &EndsWithLower(StringRef, T)":
        lambda state, text, value: _case(state, state[0].lower().endswith(text.lower()), value),
    "T Default(T)": lambda state, value: _case(state, True, value)[1],
    "T DefaultUnreachable(const char * = nullptr)": lambda state, _: state[1],
    "operator T()": lambda state: state[1],
})  # fmt: skip

_CLASSES = {
    "isDigit|isdigit": str.isdigit,
    "isAlpha|isalpha": str.isalpha,
    "isAlnum|isalnum": str.isalnum,
    "isSpace|isspace": str.isspace,
    "isUpper|isupper": str.isupper,
    "isLower|islower": str.islower,
    "isPrint|isprint": str.isprintable,
}
for _namespace in ("llvm", "std", ""):
    HEADER.functions(
        _namespace,
        {
            f"bool {names}(int)": lambda code, test=test: 0 <= code < 128 and test(chr(code))
            for names, test in _CLASSES.items()
        },
    )
    HEADER.functions(_namespace, {
        "char toLower|tolower(int)": lambda code: code + 32 * (65 <= code <= 90),
        "char toUpper|toupper(int)": lambda code: code - 32 * (97 <= code <= 122),
    })  # fmt: skip
HEADER.functions("llvm", {
    "bool operator==(StringRef, StringRef)": lambda a, b: a == b,
    "bool operator<(StringRef, StringRef)": lambda a, b: a < b,
    "Twine operator+(Twine, Twine)": lambda a, b: paid(a + b),
    **{
        f"std::string operator+({a}, {b})": lambda a, b: paid(a + b)
        for a, b in (("std::string", "Twine"), ("const char *", "std::string"))
    },
    "const char *operator+(const char *, int64_t)": _moved,
    "int64_t operator-(const char *, const char *)": lambda a, b: getattr(a, "start", 0) - getattr(b, "start", 0),
    "std::string utostr(uint64_t)": str,
    "std::string itostr(int64_t)": str,
    "std::string utohexstr(uint64_t, bool = false, unsigned = 0)":
        lambda number, is_lower, width: format(number, "x" if is_lower else "X").zfill(allocate(width)),
    "std::string join(Range<StringRef>, StringRef)": _joined,
    "Range<StringRef> split(StringRef, Twine)": str.split,
    "void printEscapedString(StringRef, raw_ostream &)": lambda text, out: out.write(escaped(text)),
    "std::string join(Iterator<StringRef>, Iterator<StringRef>, StringRef)":
        lambda a, b, gap: _joined(a[0][a[1] : b[1]], gap),
    "std::string join(Iterator<std::string>, Iterator<std::string>, StringRef)":
        lambda a, b, gap: _joined(a[0][a[1] : b[1]], gap),
    "void SplitString(StringRef, SmallVector<StringRef> &)": lambda text, out: out.extend(text.split()),
    "bool isHexDigit(char)": lambda code: character(code) in string.hexdigits,
    "bool isASCII(Twine)": str.isascii,
    "void printLowerCase(StringRef, raw_ostream &)": lambda text, out: out.write(text.lower()),
    "<Ts...> std::string join_items(Twine gap, Ts... items)":
        "SmallVector<std::string> all{Twine(items).str()...}; return join(all, gap.str());",
    "ArrayRef<uint8_t> arrayRefFromStringRef(StringRef)": lambda text: text.encode("utf-8", "surrogateescape"),
    "<T> StringRef toStringRef(ArrayRef<T>)": _text,
    "bool isPunct(char)": lambda code: character(code) in string.punctuation,
    "unsigned hexDigitValue(char)":
        lambda code: int(chr(code), 16) if character(code) in string.hexdigits else 0xFFFFFFFF,
    "char hexdigit(unsigned, bool = false)": lambda digit, is_lower: ord(format(digit, "x" if is_lower else "X")),
    "std::string toHex(StringRef, bool = false)":
        lambda text, is_lower: paid(codes_of(text).hex() if is_lower else codes_of(text).hex().upper()),
    "std::string fromHex(StringRef)": lambda text: _text(bytes.fromhex("0" * (len(text) % 2) + text)),
    "StringRef toStringRef(bool)": lambda flag: "true" if flag else "false",
    "StringRef getOrdinalSuffix(unsigned)":
        lambda number: "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th"),
    "<T> bool to_integer(StringRef, T &, unsigned = 0, @type<T>)":
        lambda text, place, radix, type: _integer(text, radix, place, type, True) is not None,
    "std::string convertToCamelFromSnakeCase(StringRef, bool = false)": _camel_case,
    "std::string convertToSnakeFromCamelCase(StringRef)":
        lambda text: re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text).lower(),
    "void to_string()": Special(lambda call: spelled_by(call.scope, call.arguments[0])),
    "raw_ostream &nulls|dbgs|errs|outs()": lambda: StringStream(([""], 0)),
})  # fmt: skip
HEADER.functions(
    "std",
    {
        "std::string to_string(int64_t)": str,
        "std::string to_string(uint64_t)": str,
        "std::string to_string(int)": str,
        "std::string to_string(unsigned)": str,
        "int stoi(StringRef)": int,
        "int64_t stol|stoll(StringRef)": int,
        "uint64_t stoul|stoull(StringRef)": int,
        "double stod(StringRef)": float,
        "static char endl": 10,
        "std::string to_string(double)": "{:f}".format,
    },
)
for _namespace in ("std", ""):
    HEADER.functions(_namespace, {
        "size_t strlen(const char *)": len,
        "int strcmp(const char *, const char *)": lambda a, b: (a > b) - (a < b),
        "int strncmp(const char *, const char *, size_t)": lambda a, b, n: (a[:n] > b[:n]) - (a[:n] < b[:n]),
    })  # fmt: skip
HEADER.alias("std::ostream", "llvm::raw_ostream")
