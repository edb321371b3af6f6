"""The `sixdock devices` command."""

import json
import sys
from collections.abc import Iterator
from typing import TextIO

from .. import _core
from .._api.values import counted
from .arguments import Parser
from .backend import GPU_BACKENDS


def main(argv: list[str]) -> None:
    parser = Parser("sixdock devices", "List the back ends and devices, and why any is missing.")
    parser.add_argument(
        "--json", action="store_true", help="only the devices, as a site publishes them in GLUE 2.1"
    )
    if parser.parse_args(argv).json:
        print(json.dumps([_published(*found) for found in each_device(sys.stderr)], indent=2))
        return
    print(f"{_core.open_backend(b'cpu').description}: {counted(_core.available_cores(), 'core')}")
    try:
        print(f"{_core.open_backend(b'fftw').description}: available")
    except _core.Error as error:
        print(f"fftw: none: {error}")
    for backend, device in each_device():
        default = "; used if none is named" if device.preferred else ""
        print(
            f"{backend} {device.id}: {device.model} ({device.type}, {device.vendor}), "
            f"{device.memory / 2**30:.1f} GiB, {device.clock} MHz, driver {device.driver}{default}"
        )


def _published(backend: str, device: _core.DeviceInfo) -> dict[str, object]:
    return {
        "backend": backend,
        "id": device.id,
        "vendor": device.vendor,
        "type": device.type,
        "model": device.model,
        "memory_mb": device.memory // 10**6,
        "clock_mhz": device.clock,
        "driver": device.driver,
    }


def each_device(reasons: TextIO | None = None) -> Iterator[tuple[str, _core.DeviceInfo]]:
    """For a back end without any, this prints why."""
    for backend in GPU_BACKENDS:
        try:
            found = _core.list_devices(backend)
        except _core.Error as error:
            print(f"{backend}: none: {error}", file=reasons)
            continue
        yield from ((backend, device) for device in found)
