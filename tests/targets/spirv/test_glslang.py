"""What glslang makes of compute shaders is read, and written back as valid SPIR-V that computes the same."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.dialects import spirv
from brogue.targets.spirv import deserialize, serialize

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["glslangValidator", "spirv-val", "spirv-opt"])), reason="needs glslang and spirv-tools"
)
SHADERS = Path(__file__).parent / "shaders"


def tool(data, *command):
    done = subprocess.run(command, input=data, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


@pytest.fixture
def compiled(tmp_path):
    def compile(source, environment="vulkan1.1", *flags):
        output = tmp_path / "shader.spv"
        tool(
            source.encode(),
            "glslangValidator",
            "--stdin",
            "-S",
            "comp",
            "--target-env",
            environment,
            *flags,
            "-o",
            output,
        )
        return output.read_bytes()

    return compile


def through_text(binary, environment="vulkan1.1"):
    module = brogue.parse(str(deserialize(binary)))
    tool(serialize(module), "spirv-val", "--target-env", environment, "-")
    return module


def optimized(binary):
    return tool(binary, "spirv-opt", "--eliminate-local-multi-store", "--merge-blocks", "-", "-o", "-")


@pytest.mark.parametrize("name", ["reduction", "geometry", "subgroups"])
@pytest.mark.parametrize(("environment", "flags"), [("vulkan1.1", []), ("vulkan1.3", ["-g"])])
def test_shaders_stay_valid(compiled, name, environment, flags):
    binary = compiled((SHADERS / f"{name}.comp").read_text(), environment, *flags)
    through_text(binary, environment)
    through_text(tool(binary, "spirv-opt", "-O", "-", "-o", "-"), environment)


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.3"])
def test_reduction_keeps_its_specialisation_constants(compiled, environment):
    np, vulkan = pytest.importorskip("numpy"), vulkan_runner()
    module = through_text(compiled((SHADERS / "reduction.comp").read_text(), environment), environment)
    numbers, results = np.arange(100, dtype=np.int32), np.zeros(4, np.int32)
    vulkan.run(
        module, [numbers, results.view(np.uint8)], groups=4, push_constants=[90, 1], constants={0: 32, 1: 5, 2: True}
    )
    assert results.tolist() == [-(sum(range(90)) * 5 + 90), 4, 89 * 5 + 1, 32 + 10]


def test_constants_that_size_arrays_stay_open(compiled, capsys):
    source = """#version 450
    layout(local_size_x_id = 0) in;
    layout(constant_id = 4) const int ROWS = 6;
    shared uint tile[ROWS * 2 + gl_WorkGroupSize.x][ROWS];
    void main() { tile[0][0] = 1; }"""
    module = through_text(compiled(source))
    assert " x !spirv.spec_array<@ROWS x i32>>" in str(module)
    assert {op.get_attribute("spec_id").value for op in module.walk(spirv.SpecConstant) if op.attributes} == {0, 4}
    assert capsys.readouterr().err == ""


def vulkan_runner():
    pytest.importorskip("vulkan")
    from brogue.targets import vulkan

    return vulkan


class Program:
    """Random control flow over `x`, in GLSL and as closures, which return how they were left, if early."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.loops = 0
        self.x = 0

    def condition(self):
        bit = self.random.randrange(5)
        return f"((x >> {bit}) & 1) == 1", lambda: self.x >> bit & 1

    def step(self):
        added = self.random.randrange(1, 99)
        return f"x = (x * 7 + {added}) % 1009", lambda: setattr(self, "x", (self.x * 7 + added) % 1009)

    def block(self, depth, exits):
        parts = [self.statement(depth, exits) for _ in range(self.random.randint(1, 2))]
        if self.random.random() < 0.45 and depth < 3:
            exit = self.random.choice([*exits, *exits, "return x"])
            parts.append((f"{exit};", lambda: exit))
        return "{" + " ".join(text for text, _ in parts) + "}", lambda: next(
            filter(None, (f() for _, f in parts)), None
        )

    def statement(self, depth, exits):
        if depth == 0:
            text, step = self.step()
            return f"{text};", step
        return self.random.choice([self.choice, self.choice, self.loop, self.switch])(depth - 1, exits)

    def choice(self, depth, exits):
        (test, holds), (first, then), (second, otherwise) = self.condition(), *(self.block(depth, exits) for _ in "ab")
        if self.random.random() < 0.5:
            return f"if ({test}) {first}", lambda: then() if holds() else None
        return f"if ({test}) {first} else {second}", lambda: then() if holds() else otherwise()

    def loop(self, depth, exits):
        self.loops += 1
        i, (test, holds), (added, step) = f"i{self.loops}", self.condition(), self.step()
        text, body = self.block(depth, ["break", "continue"])
        is_do = self.random.random() < 0.3

        def run():
            for _ in range(3):
                exit = body()
                if exit in ("break", "return x"):
                    return None if exit == "break" else exit
                if not is_do and holds():
                    step()
            return None

        if is_do:
            return f"int {i} = 0; do {text} while (++{i} < 3);", run
        return f"for (int {i} = 0; {i} < 3; {i}++, {test} ? ({added}) : 0) {text}", run

    def switch(self, depth, exits):
        cases = [self.block(depth, sorted({*exits, "break"})) for _ in range(3)]

        def run():
            exit = next(filter(None, (body() for _, body in cases[min(self.x % 4, 2) :])), None)
            return None if exit == "break" else exit

        return f"switch (x % 4) {{ case 0: {cases[0][0]} case 1: {cases[1][0]} default: {cases[2][0]} }}", run


@pytest.mark.parametrize("seed", range(3))
def test_random_control_flow_computes_the_same(compiled, seed):
    np, vulkan = pytest.importorskip("numpy"), vulkan_runner()
    program = Program(seed)
    bodies = [program.block(3, []) for _ in range(4)]
    source = "#version 450\nlayout(local_size_x = 32) in; layout(binding = 0) buffer B { int results[]; };\n"
    source += "".join(f"int f{n}(int x) {{ {text} return x + 2000; }}\n" for n, (text, _) in enumerate(bodies))
    calls = "".join(f"results[{32 * n} + x] = f{n}(x);" for n in range(len(bodies)))
    binary = compiled(f"{source}void main() {{ int x = int(gl_LocalInvocationID.x); {calls} }}")
    expected = []
    for _, body in bodies:
        for program.x in range(32):
            left_early = body()
            expected.append(program.x + (0 if left_early else 2000))
    for each in (binary, optimized(binary)):
        module = through_text(serialize(through_text(each)))
        results = np.zeros(len(expected), np.int32)
        vulkan.run(module, [results], groups=1)
        assert results.tolist() == expected
