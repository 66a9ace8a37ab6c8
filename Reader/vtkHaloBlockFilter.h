/**
 * @class vtkHaloBlockFilter
 * @brief What the slice, the contour and the projection share.
 *
 * Such a filter has no input port. It follows a vtkHaloBlockReader's files, settings and times, and
 * reads what it needs by itself, so the reader need never load anything. A failure gives one error,
 * and an empty output on every rank.
 */
#ifndef vtkHaloBlockFilter_h
#define vtkHaloBlockFilter_h

#include "vtkHaloBlockReaderModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <memory>
#include <vector>

class vtkStringArray;

class VTKHALOBLOCKREADER_EXPORT vtkHaloBlockFilter : public vtkDataObjectAlgorithm
{
public:
    vtkTypeMacro(vtkHaloBlockFilter, vtkDataObjectAlgorithm);

    /** The output port of the reader. */
    void SetReader(vtkAlgorithmOutput *port);
    vtkMTimeType GetMTime() override;

    ///@{
    /** The fields to give. With none, a slice or a projection gives the reader's first colour. */
    int GetNumberOfFieldArrays();
    const char *GetFieldArrayName(int index);
    int GetFieldArrayStatus(const char *name);
    void SetFieldArrayStatus(const char *name, int status);
    void RemoveAllFields();
    ///@}

    /** The least and the most of x, y and z in the mesh. */
    const double *GetMeshBounds() VTK_SIZEHINT(6);
    /** Why the last update failed; empty if it succeeded. */
    const char *GetErrorMessage();

    vtkHaloBlockFilter(const vtkHaloBlockFilter &) = delete;
    void operator=(const vtkHaloBlockFilter &) = delete;

protected:
    explicit vtkHaloBlockFilter(int kind);
    ~vtkHaloBlockFilter() override;

    void SetNumbers(const char *name, const std::vector<double> &values);
    void PutText(const char *name, const char *text);
    void Clear(const char *name);
    vtkStringArray *Scalars();
    const double *ValueRange();

    int RequestDataObject(vtkInformation *, vtkInformationVector **,
                          vtkInformationVector *outputs) override;
    int RequestInformation(vtkInformation *, vtkInformationVector **,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *, vtkInformationVector **,
                    vtkInformationVector *outputs) override;

private:
    class vtkInternals;
    std::unique_ptr<vtkInternals> Internals;
};

#endif
