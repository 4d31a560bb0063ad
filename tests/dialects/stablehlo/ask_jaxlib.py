"""The oracle: `ask_jaxlib.py FOLDER` reads the folder's `questions.pickle`, and writes `answers.pickle`."""

import io
import pickle
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import export, lax
from jax._src.interpreters.mlir import make_ir_context
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

CONTEXT = make_ir_context()
MESH = Mesh(np.array(jax.devices()), ("x",))
MATRIX = np.eye(4, dtype=np.float32)


def network(x):
    image = lax.conv(x[None, None], x[None, None, :2, :2], (1, 1), "SAME")
    pooled = lax.reduce_window(image, -jnp.inf, lax.max, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")
    return jnp.sum(jax.nn.softmax(x @ x)) + pooled.sum()


def control(x):
    _, rows = lax.scan(lambda total, row: (total + row, total), x[0], x)
    return lax.cond(rows[0, 0] > 0, jnp.sort, lambda y: y.at[jnp.argmax(y, 0)].add(1), rows)


def special(x):
    grouped = lax.ragged_dot(x, jnp.stack([x, x]), jnp.array([1, 3]))
    return jax.scipy.special.erf(grouped), lax.top_k(x, 2), jnp.linalg.cholesky(x), jnp.fft.rfft(x)


def sharded(x):
    x = lax.with_sharding_constraint(x, NamedSharding(MESH, PartitionSpec("x")))
    return x * np.array([True, False, True, True]).astype(np.float32) + x.astype(jnp.float8_e4m3fn).astype(x.dtype)


PROGRAMS = [jax.grad(network), control, special, sharded]


def read(source):
    try:
        return ir.Module.parse(source, CONTEXT)
    except ir.MLIRError:
        return None


def forms(source):
    """What jaxlib prints for a module, in each form; or None if it refuses it."""
    module = read(source)
    if module is None:
        return None
    stream = io.BytesIO()
    module.operation.write_bytecode(stream)
    generic = module.operation.get_asm(print_generic_op_form=True)
    return {"text": str(module), "generic": generic, "bytecode": stream.getvalue()}


def artifact(data):
    return data, str(stablehlo.deserialize_portable_artifact(CONTEXT, data))


def artifacts(source):
    """The module in each of some versions that can express it, with what jaxlib reads from that."""
    for version in ["0.9.0", "1.0.0", stablehlo.get_current_version()]:
        try:
            yield artifact(stablehlo.serialize_portable_artifact(read(source), version))
        except ValueError:
            continue


def program(function):
    lowered, exported = jax.jit(function).lower(MATRIX), export.export(jax.jit(function))(MATRIX)
    located = lowered.as_text(debug_info=True)
    container = exported.serialize(), artifact(exported.mlir_module_serialized)[1]
    return forms(lowered.as_text()) | {"located": located, "exported": container}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    questions = pickle.loads((folder / "questions.pickle").read_bytes())
    answers = {name: [forms(source) for source in sources] for name, sources in questions.items()}
    answers["artifacts"] = [each for text in questions["valid"] if "chlo." not in text for each in artifacts(text)]
    answers["programs"] = [program(function) for function in PROGRAMS]
    (folder / "answers.pickle").write_bytes(pickle.dumps(answers))
