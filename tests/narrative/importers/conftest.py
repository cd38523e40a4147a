from tests.files.terminal import cli

__all__ = ["cli"]
