#!/usr/bin/env python3
"""Checks docs/registers.md, the table of each kernel's registers, stack and spills, against the kernels as they are.

It compiles every program at one lane for an NVIDIA GPU, without one, and needs clang-15, libclc-15 and the CUDA
toolkit's ptxas. The exit code is 1 if the table is out of date, and 2 if a program could not be compiled.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
KERNELS = ROOT / "kernels"
PAGE = ROOT / "docs/registers.md"
TABLE_HEADING = "## Kernels\n"


class Variant(NamedTuple):
    name: str = ""
    options: str = ""
    chosen: str = ""  # the file that stands for #include "chosen"
    supplied: str = ""  # the text that stands for #include "supplied"


# These options mirror host/opencl/engine/programs.c and host/opencl/rules.c.
STAGE_OPTIONS = "-cl-denorms-are-zero -DMEETS_SHAPES=0"
WITHOUT_LAW = Variant(options=f"{STAGE_OPTIONS} -DNO_OWN_HISTORY")
PLAIN_IMPULSE = Variant("plain", f"{WITHOUT_LAW.options} -DPLAIN_SCENE")
WET_IMPULSE = Variant("with bridges", f"{WITHOUT_LAW.options} -DWET")
LAW_OPTIONS = f"{STAGE_OPTIONS} -DOWN_HISTORY=0 -DSUMS_APART=0 -DCLUMPS=0"
HOOKE = Variant("hooke", f"{LAW_OPTIONS} -DROLLS=0 -DMIXED=0", "laws/hooke.c")
FULL_HERTZ = Variant("hertz, rolling, several materials", f"{LAW_OPTIONS} -DROLLS=1 -DMIXED=1", "laws/hertz.c")
SPRING_RULE = """
float3 rule(const prill_pair pair, const float time) { return pair.overlap * pair.normal; }
#define RULE_IS_FIRST 1
#define RULE_SCOPE {~0u, ~0u, 1, 0.1f}
"""
DAMPING_FORCE = """
float3 force(const prill_body sphere, const float time) { return -sphere.velocity; }
#define RULE_IS_FIRST 1
#define FORCE_ON ~0ul
"""

# A program that is not named here has one variant, which variants_of() chooses by what it includes.
VARIANTS = {
    "force.cl": [
        HOOKE,
        FULL_HERTZ,
        HOOKE._replace(name="hooke, deforming", options=f"{HOOKE.options} -DDEFORMS"),
        HOOKE._replace(name="hooke, in a fluid", options=f"{HOOKE.options} -DDRAGS"),
        HOOKE._replace(
            name="hooke, with clumps",
            options=HOOKE.options.replace("=0 -DSUMS_APART=0 -DCLUMPS=0", "=1 -DSUMS_APART=1 -DCLUMPS=1"),
        ),
        HOOKE._replace(name="hooke, with bonds", options=f"{HOOKE.options} -DBONDS"),
    ],
    "impulse.cl": [PLAIN_IMPULSE, WITHOUT_LAW._replace(name="shapes, rolling, several materials"), WET_IMPULSE],
    "impulse_few.cl": [WITHOUT_LAW, WET_IMPULSE],
    "cell.cl": [Variant(options=f"{WITHOUT_LAW.options} -DDEFORMS")],
    "heat.cl": [
        Variant("rigid", f"{WITHOUT_LAW.options} -DSOFT=0"),
        Variant("rigid, with bridges", f"{WET_IMPULSE.options} -DSOFT=0"),
        Variant("soft", f"{WITHOUT_LAW.options} -DSOFT=1"),
    ],
    "machines.cl": [Variant(options=f"{WITHOUT_LAW.options} -DMACHINES")],
    "one_body.cl": [Variant("a damping", "-cl-single-precision-constant", supplied=DAMPING_FORCE)],
    "rule.cl": [Variant("a spring", "-cl-single-precision-constant", supplied=SPRING_RULE)],
}

# libclc works these out in software, where a GPU has an instruction for each that is as exact as OpenCL asks.
INSTRUCTIONS = """
static inline float __attribute__((overloadable)) gpu_fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
static inline float __attribute__((overloadable)) gpu_rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
static inline float __attribute__((overloadable)) gpu_sqrt(float x) { return __nvvm_sqrt_approx_f(x); }
#define fma gpu_fma
#define sqrt gpu_sqrt
#define rsqrt gpu_rsqrt
"""

# OpenCL lets division and square roots be a few ulp off, and exact ones would be calls that take more registers. A
# macro that the host defines and a variant lacks is an error, where #if would take it for 0.
CLANG = """clang-15 -x cl -cl-std=CL1.2 -O3 -S --target=nvptx64-nvidia-nvcl -march=sm_80 -DLANES=1
    -D__OPENCL_VERSION__=120 -Wno-everything -Werror=undef -mllvm -nvptx-prec-divf32=1 -mllvm -nvptx-prec-sqrtf32=0
    -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc"""


def spliced(path: Path, variant: Variant, seen: set[Path]) -> str:
    """Writes each included file in place, once, as host/opencl/runtime/program.c does."""
    if path in seen:
        return ""
    seen.add(path)
    if path.is_dir():
        return "".join(spliced(file, variant, seen) for file in sorted(path.iterdir()))
    name = path.relative_to(KERNELS)
    lines = [f'#line 1 "{name}"']
    for number, line in enumerate(path.read_text().splitlines(), 1):
        include = re.match(r'#include "(.+?)"', line)
        if not include:
            lines.append(line)
            continue
        file = KERNELS / (variant.chosen or "chosen" if include[1] == "chosen" else include[1])
        if include[1] == "supplied":
            lines.append(variant.supplied)
        elif file.exists():
            lines.append(spliced(file, variant, seen))
        elif not include[1].endswith("/"):
            lines.append(line)  # for the host alone, or a mistake for the compiler to report
        lines.append(f'#line {number + 1} "{name}"')
    return "\n".join(lines) + "\n"


def variants_of(program: Path) -> list[Variant]:
    included: set[Path] = set()
    has_law = '#include "chosen"' in spliced(program, Variant(), included)
    has_stages = KERNELS / "core/entry.h" in included
    return VARIANTS.get(program.name, [HOOKE if has_law else WITHOUT_LAW if has_stages else Variant()])


def output_of(*command: str, given: str = "") -> str:
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True
    ).stdout


def report_on(program: Path, variant: Variant) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = INSTRUCTIONS + spliced(program, variant, set())
        output_of(*CLANG.split(), *variant.options.split(), "-", "-o", f"{folder}/a.ptx", given=source)
        return output_of("ptxas", "--verbose", "--gpu-name=sm_90", f"{folder}/a.ptx", "-o", f"{folder}/a.cubin")


def rows_of(program: Path, variant: Variant) -> list[str]:
    title = f"`{program.name}`" + (f": {variant.name}" if variant.name else "")
    rows = []
    for kernel in sorted(report_on(program, variant).split("Compiling entry function '")[1:]):
        name = kernel.split("'")[0]
        registers, stack, stores, loads = (
            re.findall(rf"(\d+) {unit}", kernel)[0]
            for unit in ("registers", "bytes stack frame", "bytes spill stores", "bytes spill loads")
        )
        local = sum(map(int, re.findall(r"(\d+) bytes smem", kernel)))
        rows.append(f"| {title} | `{name}` | {registers} | {stack} | {int(stores) + int(loads)} | {local} |\n")
    return rows


def table(programs: list[Path]) -> str:
    builds = [(program, variant) for program in programs for variant in variants_of(program)]
    with ThreadPoolExecutor(cpu_count()) as pool:
        rows = [row for found in pool.map(lambda build: rows_of(*build), builds) for row in found]
    clang = re.findall(r"version ([\d.]+)", output_of("clang-15", "--version"))[0]
    ptxas = re.findall(r" V([\d.]+)", output_of("ptxas", "--version"))[0]
    return (
        f"\nFrom Clang {clang} and ptxas {ptxas}.\n\n"
        "| program | kernel | registers | stack | spills | local memory |\n"
        "| --- | --- | --- | --- | --- | --- |\n" + "".join(rows)
    )


def main() -> int:
    programs = {path.stem: path for path in sorted((KERNELS / "programs").glob("*.cl"))}
    parser = argparse.ArgumentParser(description=__doc__)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--write", action="store_true", help="rewrite the table, as well as showing what changed")
    action.add_argument("--show", choices=programs, help="print one program's rows, and check nothing")
    given = parser.parse_args()
    try:
        rows = table([programs[given.show]] if given.show else list(programs.values()))
    except FileNotFoundError as error:
        print(f"{error.filename} is not on the path; see --help", file=sys.stderr)
        return 2
    except subprocess.CalledProcessError as error:
        print(f"{error.output}{error.cmd[0]} failed. A program's new options belong in VARIANTS.", file=sys.stderr)
        return 2
    if given.show:
        print(rows.strip())
        return 0
    kept = PAGE.read_text()
    fresh = kept.split(TABLE_HEADING)[0] + TABLE_HEADING + rows
    changes = difflib.unified_diff(kept.splitlines(True), fresh.splitlines(True), "the table", "the kernels", n=0)
    sys.stdout.writelines(line for line in changes if not line.startswith("@@"))
    if given.write:
        PAGE.write_text(fresh)
    elif fresh != kept:
        print("The table is out of date. If these changes are meant, run this again with --write.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
