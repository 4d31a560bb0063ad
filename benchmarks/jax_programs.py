"""Times JAX programs beside XLA, on one core: `python benchmarks/jax_programs.py [NAME...]`."""

import argparse
import os
import statistics
import time
import timeit

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from measure import heading, row

import brogue


def mlp_gradient(w1, b1, w2, b2, w3, x, y):
    def loss(*weights):
        w1, b1, w2, b2, w3 = weights
        return jnp.mean((jax.nn.relu(jax.nn.relu(x @ w1 + b1) @ w2 + b2) @ w3 - y) ** 2)

    return jax.grad(loss, argnums=range(5))(w1, b1, w2, b2, w3)


def attention(q, k, v):
    return jax.nn.softmax(jnp.einsum("bhqd,bhkd->bhqk", q, k) / 8) @ v


def attention_gradient(q, k, v):
    return jax.grad(lambda *each: jnp.sum(attention(*each) ** 2), argnums=(0, 1, 2))(q, k, v)


def products(a, b):
    return a @ b, a.T @ b, a @ b.T


def power_iteration(a, v):
    def step(_, v):
        w = a.T @ (a @ v)
        return w / jnp.linalg.norm(w)

    return lax.fori_loop(0, 10, step, v)


def convolve(x, kernel, stride=1, groups=1):
    layout = ("NHWC", "HWIO", "NHWC")
    return lax.conv_general_dilated(x, kernel, (stride,) * 2, "SAME", None, None, layout, groups)


def convolution_gradient(x, k1, k2):
    return jax.grad(lambda *k: jnp.sum(convolve(jnp.tanh(convolve(x, k[0])), k[1], 2) ** 2), argnums=(0, 1))(k1, k2)


def separable_convolution(x, depthwise, pointwise):
    x = jax.nn.silu(convolve(convolve(x, depthwise, groups=x.shape[-1]), pointwise))
    return lax.reduce_window(x, 0.0, lax.add, (1, 3, 3, 1), (1, 2, 2, 1), "SAME") / 9


def norms(x, scale):
    rows = x * lax.rsqrt(jnp.mean(x * x, 1, keepdims=True) + 1e-6) * scale
    return jax.nn.log_softmax(rows), (x - x.mean(0)) / jnp.sqrt(x.var(0) + 1e-6)


def waves(u, v):
    def step(_, state):
        u, v = state
        v += 0.1 * (sum(jnp.roll(u, shift, axis) for shift in (-1, 1) for axis in (0, 1)) - 4 * u)
        return u + 0.1 * v, v

    return lax.fori_loop(0, 20, step, (u, v))


def n_body(positions, masses):
    apart = positions[None] - positions[:, None]
    return jnp.sum(apart * (masses * (jnp.sum(apart**2, -1) + 0.01) ** -1.5)[..., None], 1)


def k_means(points, centres):
    def step(_, centres):
        nearest = jnp.argmin(jnp.sum((points[:, None] - centres) ** 2, -1), 1)
        members = jax.nn.one_hot(nearest, len(centres))
        return members.T @ points / (members.sum(0)[:, None] + 1)

    return lax.fori_loop(0, 3, step, centres)


def lstm(xs, w, u):
    def step(state, x):
        h, c = state
        keep, add, show, new = jnp.split(x @ w + h @ u, 4, axis=1)
        c = jax.nn.sigmoid(keep) * c + jax.nn.sigmoid(add) * jnp.tanh(new)
        h = jax.nn.sigmoid(show) * jnp.tanh(c)
        return (h, c), h

    return lax.scan(step, (jnp.zeros((xs.shape[1], len(u))),) * 2, xs)[1]


def pendulums(state):
    def slope(s):
        return jnp.stack([s[:, 1], -jnp.sin(s[:, 0])], 1)

    def step(s, _):
        k1 = slope(s)
        k2 = slope(s + 0.005 * k1)
        k3 = slope(s + 0.005 * k2)
        return s + (k1 + 2 * k2 + 2 * k3 + slope(s + 0.01 * k3)) / 600, None

    return lax.scan(step, state, length=100)[0]


def monte_carlo(strikes):
    paths = jnp.exp(jnp.cumsum(0.02 * jax.random.normal(jax.random.key(0), (4096, 64)), 1))
    return jnp.maximum(paths.mean(1)[:, None] - strikes, 0).mean(0)


def embeddings(table, keys):
    ids = (jnp.abs(keys) * 1e5).astype(jnp.int32) % len(table)
    return jax.value_and_grad(lambda table: jnp.sum(jnp.tanh(table[ids].sum(1)) ** 2))(table)


def transposes(a, b):
    return a + a.T, b.transpose(0, 2, 3, 1), jnp.argmax(a, 0), jnp.argmax(a, 1)


PROGRAMS = {
    function.__name__: (function, shapes)
    for function, shapes in [
        (mlp_gradient, [(256, 512), (512,), (512, 512), (512,), (512, 10), (256, 256), (256, 10)]),
        (attention, [(2, 8, 256, 64)] * 3),
        (attention_gradient, [(1, 4, 256, 64)] * 3),
        (products, [(768, 768)] * 2),
        (power_iteration, [(1000, 1000), (1000,)]),
        (convolution_gradient, [(8, 32, 32, 3), (3, 3, 3, 32), (3, 3, 32, 64)]),
        (separable_convolution, [(2, 56, 56, 64), (3, 3, 1, 64), (1, 1, 64, 128)]),
        (norms, [(1024, 1000), (1000,)]),
        (waves, [(256, 256)] * 2),
        (n_body, [(1024, 3), (1024,)]),
        (k_means, [(8192, 16), (20, 16)]),
        (lstm, [(50, 16, 64), (64, 512), (128, 512)]),
        (pendulums, [(2048, 2)]),
        (monte_carlo, [(50,)]),
        (embeddings, [(5000, 64), (512, 20)]),
        (transposes, [(1024, 1024), (8, 48, 40, 40)]),
    ]
}


def timed(job):
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def compare(name):
    function, shapes = PROGRAMS[name]
    random = np.random.default_rng(0)
    arrays = [(random.standard_normal(shape) / np.sqrt(np.prod(shape[:-1]))).astype("f4") for shape in shapes]
    lowered, held = jax.jit(function).lower(*arrays), jax.device_put(arrays)
    theirs, their_compile = timed(lowered.compile)
    ours, our_compile = timed(lambda: brogue.jit(brogue.parse(lowered.as_text()), progress=False).main)
    for got, wanted in zip(jax.tree.leaves(ours(*arrays)), jax.tree.leaves(theirs(*held)), strict=True):
        assert np.abs(got - wanted).max() <= 1e-4 * np.abs(wanted).max(), f"{name} differs from XLA"
    jobs = (lambda: ours(*arrays), lambda: jax.block_until_ready(theirs(*held)))
    mine, xla = np.min([[timeit.timeit(job, number=1) for job in jobs] for _ in range(15)], axis=0)
    times = f"{mine * 1e3:.2f} ms", f"{xla * 1e3:.2f} ms", f"{mine / xla:.2f}"
    row(name, *times, f"{our_compile:.1f} s", f"{their_compile:.1f} s")
    return mine / xla


def main():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"  # JAX reads it when it first compiles
    os.environ["BROGUE_CACHE_DIR"] = ""
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=list(PROGRAMS))
    heading("Program", "brogue", "XLA", "Ratio", "brogue compiles in", "XLA compiles in")
    ratios = [compare(name) for name in parser.parse_args().names]
    print(f"\nThe geometric mean of the ratios is {statistics.geometric_mean(ratios):.2f}.")


if __name__ == "__main__":
    main()
