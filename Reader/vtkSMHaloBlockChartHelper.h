/**
 * @class vtkSMHaloBlockChartHelper
 * @brief Makes a new chart of plane averages show the means against the position.
 */
#ifndef vtkSMHaloBlockChartHelper_h
#define vtkSMHaloBlockChartHelper_h

#include "vtkHaloBlockReaderModule.h"

#include <vtkSMProxyInitializationHelper.h>

class VTKHALOBLOCKREADER_EXPORT vtkSMHaloBlockChartHelper : public vtkSMProxyInitializationHelper
{
public:
    static vtkSMHaloBlockChartHelper *New();
    vtkTypeMacro(vtkSMHaloBlockChartHelper, vtkSMProxyInitializationHelper);

    void PostInitializeProxy(vtkSMProxy *chart, vtkPVXMLElement *, vtkMTimeType) override;

protected:
    vtkSMHaloBlockChartHelper() = default;
    ~vtkSMHaloBlockChartHelper() override = default;
};

#endif
