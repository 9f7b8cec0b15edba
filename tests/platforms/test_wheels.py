"""What the modules in the wheels of `make zips` ask of a user's system."""

import re
import zipfile
from pathlib import Path

import lief
import pytest

RELEASE = Path(__file__).resolve().parents[2] / "dist" / "release"


def module_of(tag):
    (wheel,) = RELEASE.glob(f"*-cp311-abi3-{tag}.whl")
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith((".so", ".pyd")))
        return lief.parse(archive.read(name))


def test_linux_needs_only_glibc_2_28():
    module = module_of("manylinux_2_28_x86_64")
    assert set(module.libraries) <= {"libc.so.6", "libm.so.6", "libpthread.so.0"}
    versions = [
        tuple(map(int, version.name.removeprefix("GLIBC_").split(".")))
        for library in module.symbols_version_requirement
        for version in library.get_auxiliary_symbols()
    ]
    assert max(versions)[:2] <= (2, 28)


def test_windows_needs_only_python3_and_its_own_libraries():
    libraries = module_of("win_amd64").libraries
    others = [
        name for name in libraries if not re.match(r"api-ms-win-crt-|ucrtbase|KERNEL32", name)
    ]
    assert others == ["python3.dll"]


@pytest.mark.parametrize("processor", ["arm64", "x86_64"])
def test_macos_needs_only_version_11_and_its_own_library(processor):
    module = module_of(f"macosx_11_0_{processor}")
    assert module.header.cpu_type.name == processor.upper()
    assert module.build_version.minos == [11, 0, 0]
    needed = [each.name for each in module.libraries if each.command != each.TYPE.ID_DYLIB]
    assert needed == ["/usr/lib/libSystem.B.dylib"]
    # Apple's processors run no code without a signature, though one that names nobody will do.
    assert module.has_code_signature or processor != "arm64"
