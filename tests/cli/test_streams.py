"""No subcommand loses input or output in silence, or outlives a signal."""

import os
import resource
import signal
import subprocess
import time

import pytest

import brogue

MANY = "".join(f"func.func private @f{number}()\n" for number in range(4000))
PRINTS = "func.func @main() {\n %c = arith.constant 7 : i32\n vector.print %c : i32\n return\n}\n"
PRINTS_FOR_EVER = PRINTS.replace(" return", " cf.br ^a\n^a:\n vector.print %c : i32\n cf.br ^a")
RETURNS = "func.func @main() -> i32 {\n %c = arith.constant 7 : i32\n return %c : i32\n}\n"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(arguments, text="", unbuffered="", **options):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(["brogue", *arguments], input=text, text=True, env=environment, **PIPES | options)


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    ("arguments", "text"),
    [(["--version"], ""), (["opt", "--emit-bytecode"], RETURNS), (["run"], RETURNS), (["run"], PRINTS)],
    ids=["version", "bytecode", "result", "printf"],
)
def test_a_full_disk_is_one_error(arguments, text, unbuffered):
    with open("/dev/full", "w") as full:
        done = run(arguments, text, unbuffered, stdout=full)
    [message] = done.stderr.splitlines()
    assert done.returncode == 1 and message.startswith("brogue: error: cannot write") and "standard output" in message


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_short_write_fails(tmp_path, stream, unbuffered):
    with open(tmp_path / "out", "w") as file:
        flags = ["--cse", "--mlir-print-ir-after-all"] * (stream == "stderr")
        assert run(["opt", *flags], MANY, unbuffered, preexec_fn=small_disk, **{stream: file}).returncode == 1


def test_a_short_write_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "old").write_text("kept")
    done = run(["opt", "-o", "old"], MANY, cwd=tmp_path, preexec_fn=small_disk)
    assert (done.returncode, done.stderr) == (1, "brogue: error: cannot write to 'old': File too large\n")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("old", "kept")]


def test_a_closed_output_is_an_error():
    done = run(["opt"], RETURNS, preexec_fn=lambda: os.close(1))
    assert done.returncode == 1 and "cannot write to standard output" in done.stderr


def test_naming_standard_output_does_not_replace_the_file_behind_it(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log:
        run(["opt", "-o", "/dev/stdout"], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "earlier\nmodule {\n}\n\n"


def test_pipes_that_do_not_block_carry_everything():
    def unblock():
        os.set_blocking(0, False)
        os.set_blocking(1, False)

    with subprocess.Popen(["brogue", "opt"], stdin=subprocess.PIPE, preexec_fn=unblock, text=True, **PIPES) as process:
        process.stdin.write(MANY[: MANY.index("func.func private @f3900")])  # more than a pipe holds
        process.stdin.flush()
        time.sleep(0.2)
        printed, _ = process.communicate(MANY[MANY.index("func.func private @f3900") :])
    assert (process.returncode, printed) == (0, brogue.to_text(brogue.parse(MANY)) + "\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
def test_compiled_code_ends_quietly(tmp_path, number):
    (tmp_path / "a.mlir").write_text(PRINTS_FOR_EVER)
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(["brogue", "run", "a.mlir"], cwd=tmp_path, preexec_fn=restore, **PIPES) as process:
        try:
            assert process.stdout.readline() == b"7\n"
            process.stdout.close() if number == signal.SIGPIPE else process.send_signal(number)
            assert (process.wait(30), process.stderr.read()) == (-number, b"")
        finally:
            process.kill()


def test_response_files(tmp_path):
    (tmp_path / "a b's.mlir").write_text(RETURNS)
    (tmp_path / "outer").write_bytes(b'\xef\xbb\xbf"a b"\\\'s.mlir\r\n@inner\r\n')
    (tmp_path / "inner").write_text("'--mlir-print-op-generic'")
    assert '"func.return"' in run(["opt", "@outer"], cwd=tmp_path, check=True).stdout
    (tmp_path / "inner").write_text("@inner")
    assert "past the limit of 2000 response files" in run(["opt", "@outer"], cwd=tmp_path).stderr


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_line_ends_count_alike(end):
    text = "// first\n// expected-error @+1 {{undeclared SSA value}}\nfunc.call @f(%x) : (i32) -> ()\n"
    assert run(["opt", "--verify-diagnostics"], text.replace("\n", end)).returncode == 0
    assert run(["opt"], text.replace("\n", end)).stderr == run(["opt"], text).stderr
