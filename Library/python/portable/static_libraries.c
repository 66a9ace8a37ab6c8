/* What Debian's static libraries need before they can be part of a shared one. */
#include <stdio.h>
#include <unicode/urename.h>

/* They were compiled for programs, in which these have a fixed address. The linker's --wrap
 * leads them to our copies. */
// NOLINTBEGIN(bugprone-reserved-identifier)
extern FILE *__real_stdin, *__real_stdout, *__real_stderr;
FILE *__wrap_stdin, *__wrap_stdout, *__wrap_stderr;
// NOLINTEND(bugprone-reserved-identifier)

__attribute__((constructor)) static void copy_streams(void)
{
    __wrap_stdin = __real_stdin;
    __wrap_stdout = __real_stdout;
    __wrap_stderr = __real_stderr;
}

/* libxml2 asks ICU only for encodings that iconv lacks, which is not worth 30 MB. */
void *ucnv_open(const char *name, int *status)
{
    (void)name;
    *status = 1; /* Any positive status is a failure. */
    return NULL;
}

#define NEEDS_A_CONVERTER(name) \
    void name(void)             \
    {                           \
        __builtin_trap();       \
    }
NEEDS_A_CONVERTER(ucnv_close)
NEEDS_A_CONVERTER(ucnv_convertEx)
NEEDS_A_CONVERTER(ucnv_setFromUCallBack)
NEEDS_A_CONVERTER(ucnv_setToUCallBack)
NEEDS_A_CONVERTER(UCNV_FROM_U_CALLBACK_STOP)
NEEDS_A_CONVERTER(UCNV_TO_U_CALLBACK_STOP)
