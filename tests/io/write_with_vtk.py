"""Writes spheres and a mesh in each way that VTK can, as spheres-N and mesh-N, and prints the files' names."""

import itertools

import vtkmodules.vtkCommonCore as core
import vtkmodules.vtkCommonDataModel as model
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkIOLegacy import vtkPolyDataWriter, vtkUnstructuredGridWriter
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter


def array(kind, name, components, values):
    made = kind()
    made.SetName(name)
    made.SetNumberOfComponents(components)
    for value in values:
        made.InsertNextValue(value)
    return made


def cells(*lists):
    made = model.vtkCellArray()
    for corners in lists:
        made.InsertNextCell(len(corners), corners)
    return made


def with_points(kind, coordinates):
    points = core.vtkPoints()
    points.SetData(array(kind, "Points", 3, coordinates))
    points.GetData().GetRange(-1)  # which leaves a note on the array
    data = model.vtkPolyData()
    data.SetPoints(points)
    return data


def spheres():
    data = with_points(core.vtkDoubleArray, [0.25, 2, 3, 9.75, 2, 3])
    data.SetVerts(cells([0], [1]))
    columns = data.GetPointData()
    columns.SetScalars(array(core.vtkFloatArray, "radius", 1, [0.5, 0.25]))
    columns.SetVectors(array(core.vtkShortArray, "v", 3, [4, 5, 6, -1, 0, 0]))
    columns.GetVectors().SetComponentName(0, "east")
    columns.AddArray(array(core.vtkUnsignedCharArray, "omega", 3, [7, 8, 9, 0, 0, 0]))
    columns.AddArray(array(core.vtkUnsignedLongLongArray, "mass", 1, [2, 8]))
    columns.AddArray(array(core.vtkIdTypeArray, "id", 1, [3, 40]))
    columns.AddArray(array(core.vtkStringArray, "material", 1, ["glass", 'wet, "fine" <sand>']))
    columns.AddArray(array(core.vtkStringArray, "a note", 1, ["", "long " * 30]))
    data.GetFieldData().AddArray(array(core.vtkDoubleArray, "TimeValue", 1, [0.125]))
    return data


def mesh():
    """Covers the rectangle from (0, 0, 1) to (6, 4, 1) with a quadrilateral, two triangles, and a strip of two."""
    data = with_points(core.vtkFloatArray, [value for x in (0, 1, 3, 6) for y in (0, 4) for value in (x, y, 1)])
    data.SetPolys(cells([0, 2, 3, 1], [2, 4, 5], [2, 5, 3]))
    data.SetStrips(cells([4, 5, 6, 7]))
    data.SetLines(cells([0, 7]))
    data.GetCellData().SetScalars(array(core.vtkIntArray, "part", 1, range(5)))
    return data


def writers(data):
    for mode, is_base64, compressor, header, order in itertools.product((0, 1, 2), (0, 1), (0, 1), (32, 64), (0, 1)):
        writer = vtkXMLPolyDataWriter()
        writer.SetDataMode(mode)
        writer.SetEncodeAppendedData(is_base64)
        writer.SetCompressorType(compressor)
        writer.SetHeaderType(header)
        writer.SetByteOrder(order)
        writer.SetBlockSize(16)  # so that some arrays end with a full block, and some with a part of one
        yield writer, data, "vtp"
    grid = vtkAppendFilter()
    grid.AddInputData(data)
    grid.Update()
    grid.GetOutput().SetFieldData(data.GetFieldData())
    for saved, kind, version in itertools.product((data, grid.GetOutput()), (1, 2), (42, 51)):
        writer = vtkPolyDataWriter() if saved is data else vtkUnstructuredGridWriter()
        writer.SetFileType(kind)
        writer.SetFileVersion(version)
        yield writer, saved, "vtk"


def main():
    for make in (spheres, mesh):
        for number, (writer, data, extension) in enumerate(writers(make())):
            writer.SetInputData(data)
            writer.SetFileName(f"{make.__name__}-{number}.{extension}")
            writer.Write()
            print(writer.GetFileName())


if __name__ == "__main__":
    main()
