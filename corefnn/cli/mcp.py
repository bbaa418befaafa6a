"""Give an agent tools that resolve and rewrite, by the Model Context Protocol on standard input and output."""

import warnings
from argparse import ArgumentParser, Namespace

from corefnn.cli.serve import add_served_model_options, served_model
from corefnn.errors import CorefnnWarning, import_extra


def add_arguments(parser: ArgumentParser) -> None:
    add_served_model_options(parser)


def run(args: Namespace) -> None:
    load = served_model(args)
    import_extra("mcp", "mcp")
    from corefnn.server.tools import create_server

    server = create_server(load())
    # Clients keep standard error as a log, and a warning could quote a user's text.
    warnings.simplefilter("ignore", CorefnnWarning)
    server.run()
