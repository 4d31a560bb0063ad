"""`brogue opt` as scripts use it, and what it does with unusual, damaged and oversized input."""

import os
import pty
import signal
import subprocess

import pytest

import brogue

PROGRAM = 'func.func @f(%a: i32) -> i32 attributes {s = "é"} {\n  // why\n  return %a : i32\n}\n'
PRINTED = (
    'module {\n  func.func @f(%arg0: i32) -> i32 attributes {s = "\\C3\\A9"} {\n    return %arg0 : i32\n  }\n}\n\n'
)
UNREGISTERED = "--allow-unregistered-dialect"


def opt(data, *flags):
    data = data.encode() if isinstance(data, str) else data
    done = subprocess.run(["brogue", "opt", *flags], input=data, capture_output=True, timeout=120)
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stdout.decode(errors="surrogateescape"), done.stderr.decode(errors="replace")


@pytest.mark.parametrize(
    "data",
    [
        PROGRAM,
        PROGRAM.replace("\n", "\r\n"),
        PROGRAM.replace("  ", "\t"),
        PROGRAM.rstrip(),
        PROGRAM.encode("utf-8-sig"),
        PROGRAM.encode().replace(b"why", b"\xff\xfe"),
    ],
    ids=["clean", "crlf", "tabs", "no final newline", "byte-order mark", "bad byte in a comment"],
)
def test_a_file_as_users_save_it_reads_like_a_clean_one(data):
    assert opt(data) == (0, PRINTED, "")


def test_an_empty_file_is_an_empty_module():
    assert opt("") == (0, "module {\n}\n\n", "")


def test_a_byte_that_is_not_utf8_is_kept():
    status, printed, _ = opt(b'"a.b"() {s = "\xe9", t = #a.c<"\xe9">} : () -> ()', UNREGISTERED)
    assert status == 0
    assert '{s = "\\E9", t = #a.c<"\udce9">}' in printed


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_refused(encoding):
    status, _, errors = opt(f"\ufeff{PROGRAM}".encode(encoding))
    assert status == 1
    assert errors.startswith("<stdin>:1:1: error: unexpected character; the file must be UTF-8")


def test_an_error_shows_its_line_and_a_caret():
    status, printed, errors = opt("func.func @f() {\n\treturn %x : i32\n}\n")
    assert (status, printed) == (1, "")
    assert errors == "<stdin>:2:9: error: use of undeclared SSA value name\n        return %x : i32\n               ^\n"


def test_text_cut_off_anywhere_is_a_located_error():
    for length in range(1, len(PROGRAM.rstrip())):
        with pytest.raises(brogue.Error, match=r"^<string>:\d+:\d+: error: "):
            brogue.parse(PROGRAM[:length])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["missing.mlir"], "cannot open input file 'missing.mlir': No such file or directory"),
        (["."], "cannot open input file '.': Is a directory"),
        (["--split-input-files"], "did you mean '--split-input-file'?"),
        (["--canonicalise"], "did you mean '--canonicalize'?"),
        (["-o"], "'-o' needs a value"),
        (["--mlir-elide-elementsattrs-if-larger=x"], "takes a whole number, not 'x'"),
        (["a.mlir", "b.mlir"], "expected one input file, but got 2"),
        (["-o", "no/such/folder/out"], "cannot open output file 'no/such/folder/out'"),
    ],
)
def test_a_bad_command_line(flags, message):
    status, _, errors = opt("", *flags)
    assert status == 1
    assert message in errors


def test_long_flags_take_one_dash_or_two():
    generic = '"builtin.module"() ({\n^bb0:\n}) : () -> ()\n\n'
    assert opt("", "-mlir-print-op-generic", "--mlir-disable-threading") == (0, generic, "")
    assert opt("", "--mlir-print-op-generic=false")[1] == "module {\n}\n\n"


def nested(kind, depth):
    if kind == "regions":
        return '"a.b"() ({' * depth + "}) : () -> ()" * depth
    if kind == "custom regions":
        return "module {" * depth + "}" * depth
    if kind == "loops":
        return (
            "func.func @f(%n: index) {"
            + "".join(f"scf.for %i{i} = %n to %n step %n {{" for i in range(depth))
            + "}" * depth
            + "return}"
        )
    inner = "tuple<" * depth + ">" * depth if kind == "types" else "[" * depth + "]" * depth
    return f'"a.b"() {{a = {inner}}} : () -> ()'


KINDS = ["regions", "custom regions", "loops", "types", "attributes"]


@pytest.mark.parametrize("kind", KINDS)
def test_deep_nesting_is_read(kind):
    status, printed, _ = opt(nested(kind, 1000), UNREGISTERED, "--verify-roundtrip")
    assert status == 0
    assert printed.count({"types": "tuple<", "attributes": "["}.get(kind, "{\n")) >= 1000


@pytest.mark.parametrize("kind", KINDS)
def test_nesting_past_the_limit_names_the_limit(kind):
    status, _, errors = opt(nested(kind, 100_000), UNREGISTERED)
    assert status == 1
    assert "error: nesting is deeper than the limit of 2000 levels" in errors


def test_a_long_chain_of_blocks():
    blocks = "".join(f"cf.br ^b{i}\n^b{i}:\n" for i in range(20_000))
    status, printed, _ = opt(f"func.func @f(%a: i1) -> i1 {{\n{blocks}return %a : i1\n}}")
    assert status == 0
    assert "^bb20000:  // pred: ^bb19999\n    return %arg0 : i1" in printed


def test_a_huge_splat_is_one_element_even_when_folded():
    type = "tensor<1000000000x1000000000xf32>"
    body = f"%a = arith.constant dense<1.5> : {type}\n%b = arith.addf %a, %a : {type}\nreturn %b : {type}"
    status, printed, _ = opt(f"func.func @f() -> {type} {{\n{body}\n}}", "--canonicalize")
    assert status == 0
    assert f"arith.constant dense<3.000000e+00> : {type}" in printed


def test_large_constants():
    digits, blob = "7" * 5000, "0123456789ABCDEF" * 1_250_000
    attributes = f'{{a = {digits} : i20000, b = dense<"0x{blob}"> : tensor<10000000xi8>, c = i16777215}}'
    status, printed, _ = opt(f'"a.b"() {attributes} : () -> ()', UNREGISTERED)
    assert status == 0
    assert printed == f'module {{\n  "a.b"() {attributes} : () -> ()\n}}\n\n'


def test_an_integer_type_past_the_limit():
    status, _, errors = opt("func.func private @f(i16777216)")
    assert status == 1
    assert "error: integer bitwidth is limited to 16777215 bits" in errors


def test_invalid_input_leaves_the_output_file_alone(tmp_path):
    old = tmp_path / "old"
    old.write_text("precious")
    assert opt("nonsense", "-o", str(old))[0] == 1
    assert old.read_text() == "precious"
    assert [path.name for path in tmp_path.iterdir()] == ["old"]


def test_a_file_is_replaced_in_place_through_a_link_and_keeps_its_mode(tmp_path):
    file, link = tmp_path / "f.mlir", tmp_path / "link.mlir"
    file.write_text(PROGRAM, encoding="utf-8")
    file.chmod(0o640)
    link.symlink_to(file)
    assert opt("", str(link), "-o", str(link)) == (0, "", "")
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == (PRINTED, 0o640, True)


def test_a_closed_pipe_ends_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(["brogue", "opt"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(PROGRAM.encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_an_interrupt_ends_quietly(tmp_path):
    fifo = tmp_path / "input"
    os.mkfifo(fifo)
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(["brogue", "opt", fifo], stderr=subprocess.PIPE, preexec_fn=restore) as process:
        with fifo.open("w"):  # opens once brogue is waiting for its input
            process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b""
        assert process.wait() in (130, -signal.SIGINT)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    reader, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(["brogue", "opt"], input=b"%", stderr=terminal, env=environment)
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert b"error: " in shown
    assert (b"\x1b[1;31m" in shown) == coloured


def test_unmet_and_unexpected_diagnostics_fail():
    source = "// expected-warning@+1 {{SSA}}\nfunc.return %x : i1\n// -----\n// expected-note {{x}}\n%\n"
    status, _, errors = opt(source, "--verify-diagnostics", "--split-input-file")
    assert status == 1
    assert [line for line in errors.splitlines() if line.startswith("<stdin>")] == [
        "<stdin>:1:4: error: 'error' diagnostic emitted when expecting a 'warning'",
        "<stdin>:5:1: error: unexpected error: invalid SSA name",
        '<stdin>:1:4: error: expected warning "SSA" was not produced',
        '<stdin>:4:4: error: expected note "x" was not produced',
    ]
    assert opt("%", "--verify-diagnostics=only-expected")[0] == 0


def test_the_op_is_shown_with_its_diagnostic():
    source = '"func.return"() : () -> () loc(callsite("a.py":1:2 at "b.py":3:4))'
    error = "a.py:1:2: error: 'func.return' op expects parent op 'func.func'\nb.py:3:4: note: called from\n"
    assert opt(source)[2] == error + 'a.py:1:2: note: see current operation: "func.return"() : () -> ()\n'
    assert opt(source, "--mlir-print-op-on-diagnostic=false")[2] == error


def test_version_and_help():
    version = subprocess.run(["brogue", "--version"], capture_output=True, text=True).stdout
    kind = "uncompiled" if brogue.ir.core.__file__.endswith(".py") else "compiled"
    assert version == f"brogue {brogue.__version__} ({kind} core)\n"
    assert "Printing:\n  --mlir-print-op-generic" in opt("", "--help")[1]
    assert opt("", "--show-dialects")[1].startswith("Available Dialects: Plugin,affine,arith,")
