"""Shows the OpenCL loader the driver that `prill[cpu]` installs.

A loader takes its drivers from one folder of ICD files, each of which names a library. pip cannot write to the system's
folder, so the loader is given another, which lists the system's drivers and this one.
"""

import contextlib
import ctypes
import hashlib
import os
import tempfile
from importlib import metadata
from pathlib import Path

ADVICE = "On x86-64, `pip install 'prill[cpu]'` brings a driver for the CPU, and needs no root."

DRIVER_FILE = "libintelocl.so"
SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")
# Whoever sets one of these has chosen the drivers. The first two are read by ocl-icd, the first and last by Khronos's.
CHOOSING_VARIABLES = ("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES")


def prepare() -> None:
    """Makes this process's loader take the driver, and leaves the environment as it was."""
    from prill import _native  # which imports this module

    added = settings()
    if not added:
        return
    before = {name: os.environ.get(name) for name in added}
    os.environ.update(added)
    try:
        # The loader reads its folder once, in its first call. A library's handle also finds the names of those that it
        # links, so this reaches prill's own loader, whatever the wheel has named it.
        with contextlib.suppress(OSError):  # the caller loads the library next, and says why it cannot
            library = ctypes.CDLL(str(_native.FOLDER / "libprill.so.0"))
            library.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def settings() -> dict[str, str]:
    """The environment variables that add the driver; none if it is not installed, or not wanted."""
    if any(os.environ.get(name) for name in CHOOSING_VARIABLES):
        return {}
    driver = _installed_driver()
    if driver is None:
        return {}
    libraries = _system_drivers()
    # A second copy of the same driver would list the CPU twice, and share its libraries with the first.
    if any(Path(library).name.startswith(DRIVER_FILE) and _may_load(library) for library in libraries):
        return {}
    # Older versions of Khronos's loader join the folder and a file's name with nothing between.
    return {"OCL_ICD_VENDORS": f"{_vendors_folder([*libraries, str(driver)])}/"}


def _installed_driver() -> Path | None:
    """Intel's runtime lies in the environment's `lib`, and its own ICD file holds only a placeholder."""
    try:
        files = metadata.files("intel-opencl-rt") or []
    except metadata.PackageNotFoundError:
        return None
    return next((Path(file.locate()).resolve() for file in files if file.name == DRIVER_FILE), None)


def _may_load(library: str) -> bool:
    """False for an ICD file that has outlived its driver. A bare name is the dynamic linker's to find."""
    return not os.path.isabs(library) or os.path.exists(library)


def _system_drivers() -> list[str]:
    libraries = []
    for file in sorted(SYSTEM_VENDORS.glob("*.icd")):
        with contextlib.suppress(OSError):  # the loader skips what it cannot read, too
            libraries.append(os.fsdecode(file.read_bytes()).strip())
    return libraries


def _vendors_folder(libraries: list[str]) -> Path:
    """A folder with an ICD file for each library. It is kept in the cache, since the command outlives Python."""
    try:
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
        digest = hashlib.sha256(os.fsencode("\n".join(libraries))).hexdigest()
        return _write_vendors(caches / "prill" / f"{digest[:16]}.vendors", libraries)
    except (OSError, RuntimeError):  # there is no home, or it is read-only
        return _write_vendors(Path(tempfile.mkdtemp(prefix="prill-vendors-")), libraries)


def _write_vendors(folder: Path, libraries: list[str]) -> Path:
    """Each file appears whole, so that many processes can start at once."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for number, library in enumerate(libraries):
        file, line = folder / f"{number}.icd", os.fsencode(library) + b"\n"
        if not file.exists() or file.read_bytes() != line:
            with tempfile.NamedTemporaryFile(dir=folder, suffix=".part", delete=False) as draft:
                draft.write(line)
            os.replace(draft.name, file)
    return folder
