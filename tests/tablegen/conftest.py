import pytest

from brogue.tablegen import evaluate


@pytest.fixture
def run(tmp_path):
    """Evaluates text, or bytes, as `main.td`."""

    def run(text, **options):
        path = tmp_path / "main.td"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return evaluate(str(path), **options)

    return run
