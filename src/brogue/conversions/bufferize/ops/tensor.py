"""The ops of `tensor`: those that make a tensor, that access its elements or parts, and that change its shape."""

from brogue.conversions.bufferize.ops import tensor_creation, tensor_parts, tensor_shapes

__all__ = ["tensor_creation", "tensor_parts", "tensor_shapes"]
