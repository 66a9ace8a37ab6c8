#include "vtkSMHaloBlockChartHelper.h"

#include "front/haloblock_front.h"

#include <vtkClientServerInterpreter.h>
#include <vtkClientServerInterpreterInitializer.h>
#include <vtkObjectFactory.h>

#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

vtkStandardNewMacro(vtkSMHaloBlockChartHelper);

// ParaView makes helpers by name, but does not wrap a class whose base is an optional dependency.
static void AddToInterpreter(vtkClientServerInterpreter *interpreter)
{
    interpreter->AddNewInstanceFunction("vtkSMHaloBlockChartHelper", [](void *) -> vtkObjectBase * {
        return vtkSMHaloBlockChartHelper::New();
    });
}

__attribute__((constructor)) static void Announce()
{
    vtkClientServerInterpreterInitializer::GetInitializer()->RegisterCallback(AddToInterpreter);
}

void vtkSMHaloBlockChartHelper::PostInitializeProxy(vtkSMProxy *chart, vtkPVXMLElement *,
                                                    vtkMTimeType)
{
    chart->ResetPropertiesToDomainDefaults(); // Until then it lists no series.
    vtkSMPropertyHelper(chart, "UseIndexForXAxis").Set(0);
    vtkSMPropertyHelper(chart, "XArrayName").Set("position");

    vtkSMPropertyHelper series(chart, "SeriesVisibility");
    for (unsigned i = 0; i + 1 < series.GetNumberOfElements(); i += 2)
        series.Set(i + 1, hblock_table_shows(series.GetAsString(i)) ? "1" : "0");
}
