"""The commands' entry points. Each imports only what it needs: start-up counts in a short run.

They lie outside `sixdock`, so that Ctrl-C is made quiet before that package begins to load.
"""

import signal
from importlib import import_module


def _start(command: str) -> int:
    # Until `process.run` takes over there is nothing to clean up, so Ctrl-C may simply kill.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from sixdock._commands.process import run

    return run(command, import_module(f"sixdock._commands.{command.replace('-', '_')}").main)


def run_disvis() -> int:
    return _start("disvis")


def run_disvis_complexes() -> int:
    return _start("disvis-complexes")


def run_powerfit() -> int:
    return _start("powerfit")


def run_powerfit_score() -> int:
    return _start("powerfit-score")


def run_image_pyramid() -> int:
    return _start("image-pyramid")


def run_em2em() -> int:
    return _start("em2em")


def run_atom2dens() -> int:
    return _start("atom2dens")


def run_sixdock() -> int:
    return _start("sixdock")
