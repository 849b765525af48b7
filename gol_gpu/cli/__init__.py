"""The `gol-gpu` command: one module a subcommand, each importing what it needs only when it runs."""

import os
import sys
import warnings

import typer

from gol_gpu import __version__
from gol_gpu.cli import bench, doctor, patterns, run, view
from gol_gpu.cli.output import say
from gol_gpu.model.errors import DeviceError, GolError, GolWarning

BAD_INPUT, NO_RESOURCE, INTERRUPTED = 2, 3, 130

app = typer.Typer(
    help="Conway's Game of Life on the GPU. Without a command, opens the viewer: gol-gpu [PATTERN] [OPTIONS].",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = {
    command.__name__: command for command in (view.view, run.run, bench.bench, doctor.doctor, patterns.patterns)
}
for _command in _COMMANDS.values():
    app.command()(_command)


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(f"gol-gpu {__version__}")
        return
    if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help"):
        arguments.insert(0, "view")
    warnings.simplefilter("always", GolWarning)
    warnings.showwarning = lambda message, *where, **more: say(f"warning: {message}")
    try:
        try:
            app(arguments, prog_name="gol-gpu")
        finally:
            sys.stdout.flush()
    except (GolError, MemoryError) as error:
        say(f"error: {str(error) or 'There is not enough memory.'}")
        sys.exit(NO_RESOURCE if isinstance(error, DeviceError | MemoryError) else BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        # Standard output is full, or its reader has gone. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            say(f"error: {error}")
        sys.exit(BAD_INPUT)
