"""Prints a C program that lists all that the given headers declare: constants, enumerations, layouts and functions.

Its output is held in data/interface/declarations.txt. Once released, a line there never changes, except that a struct
which starts with `size` may gain members, at or past its old size so that none lies in an older program's padding.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def printing(text: str, *values: str) -> str:
    arguments = "".join(f", (long long)({value})" for value in values)
    return f'    printf("{text}\\n"{arguments});'


def members(struct: str, body: str) -> Iterator[str]:
    for declaration in body.split(";")[:-1]:
        first, *others = (part.strip() for part in declaration.split(","))
        kind, name = re.split(r"(?<=[ *])(?=[^ *]+$)", first)
        for declarator in [name, *others]:
            yield printing(f"    %lld: {kind}{declarator}", f"offsetof({struct}, {declarator.split('[')[0]})")


def statements(header: str) -> Iterator[str]:
    if bare := re.search(r"^(?!//).*\n((PRILL_API|static inline) .*)", header, re.MULTILINE):
        sys.exit(f"no comment above: {bare[1]}")
    code = re.sub(r"//.*", "", header)
    for name in re.findall(r"#define (\w+) \d", code):
        yield printing(f"{name} = %lld", name)
    code = " ".join(re.sub(r"#(.*\\\n)*.*", "", code).split())
    for kind, name, body in re.findall(r"typedef (enum|struct) (\w+) \{(.*?)\}", code):
        yield printing(f"{kind} {name}: %lld bytes", f"sizeof({name})")
        if kind == "struct":
            yield from members(name, body)
        else:
            yield from (printing(f"    {value} = %lld", value) for value in re.findall(r"PRILL_\w+", body))
    for function in re.findall(r"(?:PRILL_API |(?=static inline|typedef [^{;]*\())(.*?\))", code):
        yield printing(function)


def main() -> None:
    headers = sorted(Path(sys.argv[1]).glob("*.h"))
    print("#include <stdio.h>", *(f'#include "{header}"' for header in headers), "int main(void) {", sep="\n")
    for header in headers:
        print(*statements(header.read_text()), sep="\n")
    print("}")


if __name__ == "__main__":
    main()
