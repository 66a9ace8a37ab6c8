/**
 * @class vtkHaloBlockPlaneAverage
 * @brief Statistics of each plane of a distributed structured grid.
 *
 * The input may be composite, if its blocks are parts of one grid. Rank 0 gets a table with a row
 * for each plane normal to the axis. docs/plane-averages.md has the columns.
 */
#ifndef vtkHaloBlockPlaneAverage_h
#define vtkHaloBlockPlaneAverage_h

#include "vtkHaloBlockReaderModule.h"

#include <vtkTableAlgorithm.h>

#include <string>
#include <vector>

class VTKHALOBLOCKREADER_EXPORT vtkHaloBlockPlaneAverage : public vtkTableAlgorithm
{
public:
    static vtkHaloBlockPlaneAverage *New();
    vtkTypeMacro(vtkHaloBlockPlaneAverage, vtkTableAlgorithm);
    void PrintSelf(ostream &os, vtkIndent indent) override;

    ///@{
    /** 0, 1 or 2 for x, y or z. */
    vtkSetClampMacro(Axis, int, 0, 2);
    vtkGetMacro(Axis, int);
    ///@}

    ///@{
    /** Texts such as "u,w", each of which adds a column such as u_w_cov. */
    void AddCovariance(const char *pair);
    void RemoveAllCovariances();
    ///@}

    enum { WEIGHTS_CARTESIAN, WEIGHTS_SPHERE, WEIGHTS_AUTO };
    ///@{
    /** On a sphere, y is the latitude in degrees. Auto is a sphere where the reader says so. */
    vtkSetClampMacro(Weights, int, WEIGHTS_CARTESIAN, WEIGHTS_AUTO);
    vtkGetMacro(Weights, int);
    ///@}

    vtkHaloBlockPlaneAverage(const vtkHaloBlockPlaneAverage &) = delete;
    void operator=(const vtkHaloBlockPlaneAverage &) = delete;

protected:
    vtkHaloBlockPlaneAverage() = default;
    ~vtkHaloBlockPlaneAverage() override = default;

    int FillInputPortInformation(int, vtkInformation *port) override;
    int RequestInformation(vtkInformation *, vtkInformationVector **,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    int Axis = 2;
    int Weights = WEIGHTS_AUTO;
    std::vector<std::string> Covariances;
};

#endif
