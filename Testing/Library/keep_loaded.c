/* Under LeakSanitizer: once Open MPI has unloaded a component, leaks.supp could not name it. */
#include <dlfcn.h>

int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
