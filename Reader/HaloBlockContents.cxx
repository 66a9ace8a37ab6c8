#include "HaloBlockContents.h"

#include "HaloBlockBlocks.h"
#include "vtkHaloBlockReader.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <sstream>

namespace haloblock
{

Contents::~Contents()
{
    Close();
}

void Contents::Close()
{
    hblock_file_close(&File);
}

hblock_status Contents::Open(vtkHaloBlockReader *reader)
{
    if (*reader->GetCoordinates(3))
        return Fail(&Error, HBLOCK_ERROR_ARGUMENT, "Coordinates takes at most three paths");
    hblock_file_options options = {};
    options.centering = static_cast<hblock_centering>(reader->GetCentering());
    const std::string axisOrder = reader->GetAxisOrder();
    options.axis_order = axisOrder.c_str();
    options.override_geometry = reader->GetOverrideGeometry();
    options.skip_scaling = !reader->GetApplyScaling();
    options.collocate = reader->GetCollocate();
    std::ostringstream settings;
    settings << std::hexfloat << options.centering << options.override_geometry
             << options.skip_scaling << options.collocate << axisOrder;
    for (int a = 0; a < 3; a++) {
        options.coordinates[a] = reader->GetCoordinates(a);
        options.origin[a] = reader->GetOrigin()[a];
        options.spacing[a] = reader->GetSpacing()[a];
        options.stored_ghosts[a] = reader->GetStoredGhostLayers()[a];
        settings << '\n'
                 << options.origin[a] << ' ' << options.spacing[a] << ' '
                 << options.stored_ghosts[a] << ' ' << options.coordinates[a];
    }

    if (FileNames != OpenedNames) {
        Close();
        Warned.clear();
    }
    if (File && settings.str() == OpenedSettings)
        return HBLOCK_OK;
    std::vector<const char *> paths;
    paths.reserve(FileNames.size());
    for (const std::string &name : FileNames)
        paths.push_back(name.c_str());
    const hblock_status status =
        File ? hblock_file_configure(File, &options, &Error)
             : hblock_file_open(paths.data(), paths.size(), &options, &File, &Error);
    if (status == HBLOCK_OK) {
        OpenedNames = FileNames;
        OpenedSettings = settings.str();
        List();
    }
    return status;
}

void Contents::List()
{
    ArrayNames.clear();
    hblock_array_info array;
    for (int i = 0; hblock_file_array(File, i, -1, &array); i++)
        ArrayNames.emplace_back(array.name);

    for (const std::string &warning : NewWarnings) // No update has shown them; they may be past.
        Warned.erase(warning);
    NewWarnings.clear();
    GridNames->SetNumberOfValues(1);
    for (int i = 0; i < hblock_file_grid_count(File); i++)
        GridNames->InsertNextValue(hblock_file_grid_name(File, i));
    Notes.clear();
    hblock_note note;
    for (int i = 0; hblock_file_note(File, i, &note); i++) {
        Notes.append(note.text).append("\n");
        if (note.is_warning && Warned.insert(note.text).second)
            NewWarnings.emplace_back(note.text);
    }
    Times.clear();
    hblock_step_info step;
    for (int i = 0; hblock_file_has_time(File) && hblock_file_step(File, i, &step); i++)
        Times.push_back(step.time);
}

hblock_status Contents::Choose(vtkHaloBlockReader *reader)
{
    for (size_t a = 0; a < 3; a++) {
        const int first = reader->GetRegion()[2 * a], last = reader->GetRegion()[2 * a + 1];
        if (first < 0 || (last != -1 && last < first) || reader->GetStride()[a] < 1)
            return Fail(&Error, HBLOCK_ERROR_ARGUMENT,
                        FileNames.front() + ": on " + "xyz"[a] + ", Region is " +
                            std::to_string(first) + " to " + std::to_string(last) +
                            " and Stride is " + std::to_string(reader->GetStride()[a]) +
                            "; a region runs upwards from 0, and a stride is at least 1");
        Selection.first[a] = first;
        Selection.end[a] = int64_t{last} + 1;
        Selection.stride[a] = reader->GetStride()[a];
    }
    Arrays.clear();
    for (size_t i = 0; i < ArrayNames.size(); i++)
        if (!ArraysOff.count(ArrayNames[i]))
            Arrays.push_back(static_cast<int>(i));
    const std::string grid = reader->GetGrid();
    Selection.grid =
        grid == "Auto" || grid.empty()
            ? hblock_file_main_grid(File, Arrays.data(), static_cast<int>(Arrays.size()))
            : hblock_file_find_grid(File, grid.c_str());
    if (Selection.grid < 0) {
        std::string known;
        for (vtkIdType i = 0; i < GridNames->GetNumberOfValues(); i++)
            known += (i ? ", " : "") + GridNames->GetValue(i);
        return Fail(&Error, HBLOCK_ERROR_ARGUMENT,
                    FileNames.front() + ": there is no grid " + grid + "; choose from " + known);
    }
    const auto isElsewhere = [this](int index) {
        hblock_array_info array;
        return hblock_file_array(File, index, -1, &array) && array.grid != Selection.grid;
    };
    Arrays.erase(std::remove_if(Arrays.begin(), Arrays.end(), isElsewhere), Arrays.end());
    return HBLOCK_OK;
}

hblock_status Contents::Measure()
{
    hblock_selection selection = Selection;
    bool isFirst = true;
    for (selection.step = 0; selection.step < hblock_file_step_count(File); selection.step++) {
        hblock_mesh mesh;
        if (hblock_file_mesh(File, &selection, &mesh, &Error) != HBLOCK_OK)
            return Error.status;
        if (isFirst)
            FirstMesh = mesh;
        for (size_t a = 0; a < 3 && mesh.points[a] > 0; a++) {
            const int64_t first = mesh.first_index[a], last = first + mesh.points[a] - 1;
            if (first < INT_MIN || last >= INT_MAX || mesh.points[a] > INT_MAX)
                return Fail(
                    &Error, HBLOCK_ERROR_ARGUMENT,
                    FileNames.front() + ": " + std::to_string(mesh.points[a]) +
                        " points on one axis are too many for VTK; choose a Region or Stride");
            int *range = WholeExtent + 2 * a;
            range[0] = static_cast<int>(isFirst ? first : std::min<int64_t>(first, range[0]));
            range[1] = static_cast<int>(isFirst ? last : std::max<int64_t>(last, range[1]));
        }
        isFirst = isFirst && mesh.points[0] == 0;
    }
    return HBLOCK_OK;
}

void Contents::Update(vtkHaloBlockReader *reader)
{
    Error = {};
    if (Open(reader) != HBLOCK_OK) {
        Times.clear();
        OpenedSettings.clear();
    } else if (Choose(reader) == HBLOCK_OK && Measure() == HBLOCK_OK) {
        return;
    }
    // With an empty whole extent the pipeline would skip this rank, and the others would wait.
    std::fill_n(WholeExtent, 6, 0);
    FirstMesh = {{}, {}, {}, {1, 1, 1}, {1, 0, 0, 0, 1, 0, 0, 0, 1}, false};
}

// A time that has been through text or float32 may fall just short of its step.
int Contents::StepAt(double time) const
{
    const auto after = std::upper_bound(Times.begin(), Times.end(), time);
    if (after == Times.begin())
        return 0;
    const bool fallsShort = after != Times.end() && *after - time < 1e-3 * (*after - after[-1]);
    return static_cast<int>(after - Times.begin()) - (fallsShort ? 0 : 1);
}

} // namespace haloblock
