// What the reader's files hold, and which part of it the reader's settings choose.
#ifndef HaloBlockContents_h
#define HaloBlockContents_h

#include "haloblock.h"

#include <vtkNew.h>
#include <vtkStringArray.h>

#include <set>
#include <string>
#include <vector>

class vtkHaloBlockReader;

namespace haloblock
{

class Contents
{
public:
    Contents() = default;
    ~Contents();
    Contents(const Contents &) = delete;
    Contents &operator=(const Contents &) = delete;

    /** Scans only if the names are new. Never communicates; a failure is left in Error. */
    void Update(vtkHaloBlockReader *reader);
    void Close();
    /** The last step that is not after `time`, or else the first. */
    int StepAt(double time) const;

    std::vector<std::string> FileNames;
    // Not a vtkDataArraySelection: each of its look-ups walks the list, and there may be thousands.
    std::vector<std::string> ArrayNames;
    std::set<std::string> ArraysOff;
    vtkNew<vtkStringArray> GridNames;

    hblock_error Error = {};
    hblock_file *File = nullptr;
    std::string Notes;
    std::vector<std::string> NewWarnings;
    std::vector<double> Times;
    hblock_selection Selection = {};
    std::vector<int> Arrays; ///< Those that are on, and on the chosen grid.
    hblock_mesh FirstMesh = {};
    int WholeExtent[6] = {0, -1, 0, -1, 0, -1}; ///< Of all steps: less would crop a growing field.

private:
    hblock_status Open(vtkHaloBlockReader *reader);
    void List();
    hblock_status Choose(vtkHaloBlockReader *reader);
    hblock_status Measure();

    std::vector<std::string> OpenedNames;
    std::string OpenedSettings;
    std::set<std::string> Warned;
};

} // namespace haloblock

#endif
