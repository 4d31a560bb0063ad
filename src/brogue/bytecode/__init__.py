"""MLIR's binary format."""
