"""Prints as JSON what VTK finds in the files of a .pvd index, and pandas in some tables: INDEX TABLE..."""

import json
import sys
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree


def read_data_set(path: str, timestep: float) -> dict[str, object]:
    """The corners of each cell, and the values of each array. Fails on any complaint from VTK."""
    complaints: list[str] = []
    readers = import_module("vtkmodules.vtkIOXML")
    kinds = {".vti": "ImageData", ".vtp": "PolyData", ".pvtp": "PPolyData"}
    reader = getattr(readers, f"vtkXML{kinds[Path(path).suffix]}Reader")()
    for kind in ("ErrorEvent", "WarningEvent"):
        reader.AddObserver(kind, lambda _, event: complaints.append(event))
    reader.SetFileName(path)
    reader.Update()
    if complaints:
        sys.exit(f"VTK cannot read {path}")
    data = reader.GetOutput()
    cells = (data.GetCell(i).GetPoints() for i in range(data.GetNumberOfCells()))
    found: dict[str, object] = {
        "cells": [[cell.GetPoint(k) for k in range(cell.GetNumberOfPoints())] for cell in cells],
        "timestep": timestep,
    }
    for group in (data.GetFieldData(), data.GetPointData(), data.GetCellData()):
        for array in map(group.GetAbstractArray, range(group.GetNumberOfArrays())):
            found[array.GetName()] = [array.GetValue(k) for k in range(array.GetNumberOfValues())]
    return found


def main() -> None:
    entries = [entry.attrib for entry in ElementTree.parse(sys.argv[1]).iter("DataSet")]
    folder = Path(sys.argv[1]).parent
    files = {entry["file"]: read_data_set(str(folder / entry["file"]), float(entry["timestep"])) for entry in entries}
    tables = {path: import_module("pandas").read_csv(path).to_dict("list") for path in sys.argv[2:]}
    print(json.dumps(files | tables))


if __name__ == "__main__":
    main()
