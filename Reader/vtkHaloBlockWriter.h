/**
 * @class vtkHaloBlockWriter
 * @brief Saves a structured grid that is spread over the ranks to one HDF5 file.
 *
 * The input may be composite, if its blocks are parts of one grid. All ranks must call Write. The
 * file appears whole or not at all, with an XDMF sidecar beside it.
 */
#ifndef vtkHaloBlockWriter_h
#define vtkHaloBlockWriter_h

#include "vtkHaloBlockReaderModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <string>

class VTKHALOBLOCKREADER_EXPORT vtkHaloBlockWriter : public vtkDataObjectAlgorithm
{
public:
    static vtkHaloBlockWriter *New();
    vtkTypeMacro(vtkHaloBlockWriter, vtkDataObjectAlgorithm);

    void SetFileName(const char *name)
    {
        FileName = name ? name : "";
    }
    /** 0, 1 or 2 for none, gzip or zstd. */
    vtkSetMacro(Compression, int);
    /** Whether to save all steps, or else the present one. */
    vtkSetMacro(WriteTimeSteps, bool);

    /** Returns 1 if it has succeeded. */
    int Write();
    /** Why the last Write failed; empty if it succeeded. */
    const char *GetErrorMessage()
    {
        return ErrorMessage.c_str();
    }

    vtkHaloBlockWriter(const vtkHaloBlockWriter &) = delete;
    void operator=(const vtkHaloBlockWriter &) = delete;

protected:
    vtkHaloBlockWriter();
    ~vtkHaloBlockWriter() override = default;

private:
    /** With a null time, the input keeps the one that it was last asked for. */
    vtkDataObject *UpdateInput(int piece, int pieces, const double *time);

    std::string FileName, ErrorMessage;
    int Compression = 0;
    bool WriteTimeSteps = false;
};

#endif
