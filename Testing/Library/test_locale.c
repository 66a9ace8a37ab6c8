/* The application's locale does not change how a file is read. */
#include <locale.h>
#include <stdlib.h>

#include "steps.h"

TEST(an_attribute_named_TIME_is_found_in_turkish)
{
    hblock_writer *writer =
        open_writer("run.h5", (hblock_writer_options){.existing = HBLOCK_EXISTING_REPLACE});
    OK(hblock_writer_begin_step(writer, 2.5, &error));
    OK(hblock_writer_end_step(writer, &error));
    OK(hblock_writer_close(&writer, &error));
    run_once("localedef -i tr_TR -f UTF-8 ./tr_TR.UTF-8");
    setenv("LOCPATH", ".", true);
    assert_non_null(setlocale(LC_ALL, "tr_TR.UTF-8"));

    hblock_file *file = open_with("run.h5", LIST_OF("FieldsOptional=On", "VerticalScale=0.5"));
    hblock_step_info first;
    assert_true(hblock_file_step(file, 0, &first) && first.time == 2.5);
    hblock_file_close(&file);
    setlocale(LC_ALL, "C");
}

RUN_TESTS(cmocka_unit_test(an_attribute_named_TIME_is_found_in_turkish))
