import pytest

from corefnn import formats


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Read text or bytes as a file named ``sample`` with the given extension."""
    folder = tmp_path_factory.mktemp("samples")

    def load(content, extension, **options):
        path = folder / f"sample.{extension}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(formats.read(path, **options))

    return load
