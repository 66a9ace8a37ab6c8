#include "HaloBlockCall.h"

#if VTK_MODULE_ENABLE_ParaView_RemotingCore
#include <vtkClientServerInterpreter.h>
#include <vtkClientServerInterpreterInitializer.h>
#include <vtkClientServerStream.h>
#endif

#include <vector>

namespace haloblock
{

std::string Call(vtkObjectBase *object, const char *method, const char *argument)
{
#if VTK_MODULE_ENABLE_ParaView_RemotingCore
    vtkClientServerStream call;
    call << vtkClientServerStream::Invoke << object << method;
    if (argument)
        call << argument;
    call << vtkClientServerStream::End;
    auto *interpreter = vtkClientServerInterpreterInitializer::GetGlobalInterpreter();
    const char *text = nullptr;
    if (!interpreter->ProcessStream(call) || argument)
        return "";
    const vtkClientServerStream &result = interpreter->GetLastResult();
    if (result.GetArgument(0, 0, &text))
        return text ? text : "";
    vtkTypeUInt32 count = 1;
    const bool isList = result.GetArgumentLength(0, 0, &count);
    std::vector<int> numbers(count);
    std::string answer;
    if (isList ? result.GetArgument(0, 0, numbers.data(), count)
               : result.GetArgument(0, 0, numbers.data()))
        for (const int number : numbers)
            answer += (answer.empty() ? "" : " ") + std::to_string(number);
    return answer;
#else
    (void)object, (void)method, (void)argument;
    return "";
#endif
}

} // namespace haloblock
