#include "store/bp/bp_file.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void disconnect(bp_file *self)
{
    if (self->in_step && !self->late_step)
        adios2_end_step(self->engine);
    if (self->engine)
        adios2_close(self->engine);
    if (self->adios)
        adios2_finalize(self->adios);
    *self = (bp_file){self->base, self->version, .moves = self->moves};
}

/* The engine is named: left to guess, ADIOS2 may start its HDF5 engine, which aborts. */
static hblock_status connect(bp_file *self, int64_t first_step, hblock_error *error)
{
    char engine[8], settings[128];
    snprintf(engine, sizeof engine, "BP%d", self->version);
    const bool can_skip = self->version == 5 && first_step > 0;
    const int used = snprintf(settings, sizeof settings, "OpenTimeoutSecs=0,Threads=%d",
                              self->version == 5 ? self->base.threads : 1);
    if (can_skip)
        snprintf(settings + used, sizeof settings - (size_t)used, ",SelectSteps=%" PRId64 ":n",
                 first_step);
    self->step = can_skip ? first_step - 1 : -1;
    size_t transport;
    /* The default transport waits at the end of a truncated file; stdio's fails. */
    if (!(self->adios = adios2_init_serial()) ||
        !(self->io = adios2_declare_io(self->adios, "in")) || adios2_set_engine(self->io, engine) ||
        adios2_set_parameters(self->io, settings) ||
        adios2_add_transport(&transport, self->io, "File") ||
        adios2_set_transport_parameter(self->io, transport, "Library", "stdio") ||
        !(self->engine = adios2_open(self->io, self->base.path, adios2_mode_read)))
        return BP_FAIL(error, "open it");
    return HBLOCK_OK;
}

/* Gkeyll numbers the steps through all its BP3 files. ADIOS2 then shows an empty step. */
static bool hides_its_step(const bp_file *self)
{
    adios2_variable **variables = NULL;
    size_t count = 0, steps = 0;
    bool is_empty = self->version == 3 && !adios2_steps(&steps, self->engine) && steps == 1 &&
                    !adios2_inquire_all_variables(&variables, &count, self->io);
    for (size_t i = 0; is_empty && i < count; i++)
        is_empty = !variables[i];
    free(variables);
    return is_empty && count > 0;
}

hblock_status bp_seek(bp_file *self, int64_t step, adios2_step_status *outcome, hblock_error *error)
{
    *outcome = adios2_step_status_ok;
    if (!self->engine || step < self->step + !self->in_step) {
        disconnect(self);
        TRY(connect(self, step, error));
    }
    if (self->late_step && step > 0)
        *outcome = adios2_step_status_end_of_stream;
    while (self->step < step && *outcome == adios2_step_status_ok) {
        const bool has_ended = !self->in_step || !adios2_end_step(self->engine);
        self->in_step = false;
        self->moves++;
        if (!has_ended || adios2_begin_step(self->engine, adios2_step_mode_read, 0, outcome) ||
            *outcome == adios2_step_status_other_error)
            return BP_FAIL(error, "reach a step");
        self->in_step = *outcome == adios2_step_status_ok;
        self->step += self->in_step;
        if (self->in_step && self->step == 0 && hides_its_step(self)) {
            const size_t late_step = bp3_first_step(self->base.path);
            if (late_step == 0)
                continue;
            disconnect(self);
            TRY(connect(self, 0, error));
            self->step = 0;
            self->in_step = true;
            self->late_step = late_step;
            return bp_seek(self, step, outcome, error);
        }
    }
    return HBLOCK_OK;
}

element_kind bp_element(adios2_type type)
{
    static const element_kind kinds[] = {
        [adios2_type_string] = {.type = HBLOCK_TEXT},
        [adios2_type_float] = {HBLOCK_FLOAT32, .parts = 1},
        [adios2_type_double] = {HBLOCK_FLOAT64, .parts = 1},
        [adios2_type_float_complex] = {HBLOCK_FLOAT32, .parts = 2},
        [adios2_type_double_complex] = {HBLOCK_FLOAT64, .parts = 2},
        [adios2_type_int8_t] = {HBLOCK_INT8, .parts = 1},
        [adios2_type_int16_t] = {HBLOCK_INT16, .parts = 1},
        [adios2_type_int32_t] = {HBLOCK_INT32, .parts = 1},
        [adios2_type_int64_t] = {HBLOCK_INT64, .parts = 1},
        [adios2_type_uint8_t] = {HBLOCK_UINT8, .parts = 1},
        [adios2_type_uint16_t] = {HBLOCK_UINT16, .parts = 1},
        [adios2_type_uint32_t] = {HBLOCK_UINT32, .parts = 1},
        [adios2_type_uint64_t] = {HBLOCK_UINT64, .parts = 1},
        [adios2_type_long_double] = {HBLOCK_FLOAT64, .parts = 1, .is_narrowed = true}};
    return (size_t)type < COUNT_OF(kinds) ? kinds[type] : (element_kind){0};
}

size_t bp_stored_bytes(element_kind element)
{
    return element.is_narrowed ? sizeof(long double)
                               : element_bytes(element) * (size_t)element.parts;
}

void bp_narrow(element_kind element, void *values, int64_t count)
{
    for (int64_t i = 0; element.is_narrowed && i < count; i++) {
        long double wide;
        memcpy(&wide, (char *)values + (size_t)i * sizeof wide, sizeof wide);
        memcpy((char *)values + (size_t)i * sizeof(double), &(double){(double)wide},
               sizeof(double));
    }
}

adios2_varinfo *bp_blocks(const bp_file *self, adios2_variable *variable)
{
    size_t step;
    return adios2_current_step(&step, self->engine)
               ? NULL
               : adios2_inquire_blockinfo(self->engine, variable, step + self->late_step);
}

void bp_free_blocks(adios2_varinfo **blocks)
{
    if (*blocks)
        adios2_free_blockinfo(*blocks);
}

hblock_status bp_open(store *file, hblock_error *error)
{
    return bp_version(file->path, &((bp_file *)file)->version, error);
}

void bp_close(store *file)
{
    disconnect((bp_file *)file);
}
