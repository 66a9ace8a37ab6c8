#include "jobs/convert/convert.h"

#include "catalog/words.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define LEFT_OUT "Left out "

/* Whether `path` leads to the file, or to a folder that holds it. */
static bool leads_to(const char *path, const struct stat *file)
{
    struct stat found;
    bool is_same =
        stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
    DIR *folder = path_is_folder(path) ? opendir(path) : NULL;
    for (const struct dirent *entry; folder && !is_same && (entry = readdir(folder));)
        is_same = fstatat(dirfd(folder), entry->d_name, &found, 0) == 0 &&
                  found.st_dev == file->st_dev && found.st_ino == file->st_ino;
    if (folder)
        closedir(folder);
    return is_same;
}

/* NULL if the run does not draw on that file. */
static const char *input_at(const scanned_run *run, const struct stat *output)
{
    for (const scanned_file *file = run->items; file < run->items + run->count; file++) {
        if (leads_to(file->path, output))
            return file->path;
        for (size_t i = 0; file->root && i < file->root->linked.count; i++)
            if (leads_to(file->root->linked.items[i], output))
                return file->root->linked.items[i];
    }
    return NULL;
}

hblock_status check_output(const hblock_file *file, const char *path, bool overwrites,
                           hblock_error *error)
{
    struct stat found;
    const char *input = stat(path, &found) == 0 ? input_at(&file->scanned, &found) : NULL;
    if (input)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: the copy would replace its own input, %s; give it another name", path,
                    input);
    TRY(check_draft_name(path, error));
    if (!overwrites && path_exists(path))
        return FAIL(error, HBLOCK_ERROR_FILE, "%s: the file exists; ask to overwrite it", path);
    return HBLOCK_OK;
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Only the text before a colon counts, as a reason follows that. */
static bool mentions(const char *text, const char *name)
{
    const char *reason = strstr(text, ": ");
    for (const char *at = text; *name && (at = strstr(at, name)) && (!reason || at < reason); at++)
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]))
            return true;
    return false;
}

/* An object that cannot be read may hold the field if it is on its path, or is a numbered step. */
static const node *lost_holder(const node *group, const run_field *field)
{
    for (size_t i = 0; i < group->children.count; i++) {
        const node *child = group->children.items[i], *lost = lost_holder(child, field);
        if (lost)
            return lost;
        for (size_t other = 0; child->kind == NODE_UNREADABLE && other < group->children.count;
             other++)
            if (other == i
                    ? mentions(field->key, child->name)
                    : differ_only_in_numbers(child->name, group->children.items[other]->name))
                return child;
    }
    return NULL;
}

static bool is_a_choice(const hblock_file *file)
{
    return file->settings.arrays.count ||
           memchr(file->view.is_chosen, false, file->catalog->fields.count);
}

/* `subject` is what a warning says was left out. */
static bool was_asked_for(const hblock_file *file, const char *subject)
{
    bool is_asked = !is_a_choice(file) || mentions(subject, "part of the sidecar");
    for (size_t i = 0; !is_asked && i < file->scanned.count; i++)
        is_asked = mentions(subject, file->scanned.items[i].path);
    for (size_t i = 0; !is_asked && i < file->catalog->fields.count; i++) {
        const run_field *field = &file->catalog->fields.items[i];
        is_asked = file->view.is_chosen[i] &&
                   (mentions(subject, field->name) || mentions(subject, field->key));
    }
    return is_asked;
}

hblock_status check_whole(const hblock_file *file, hblock_error *error)
{
    const catalog *contents = file->catalog;
    for (size_t i = 0; i < contents->notes.count; i++) {
        const char *text = contents->notes.items[i].text;
        if (contents->notes.items[i].is_warning &&
            (strstr(text, "tile may be missing") ||
             (strncmp(text, LEFT_OUT, strlen(LEFT_OUT)) == 0 &&
              was_asked_for(file, text + strlen(LEFT_OUT)))))
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "the copy would not be whole; name only the files and arrays that can be "
                        "read. %s",
                        text);
    }
    for (size_t f = 0; is_a_choice(file) && f < file->scanned.count; f++) {
        const scanned_file *input = &file->scanned.items[f];
        for (size_t i = 0; input->root && input->role == FILE_NAMED && i < contents->fields.count;
             i++) {
            const node *lost = file->view.is_chosen[i]
                                   ? lost_holder(input->root, &contents->fields.items[i])
                                   : NULL;
            if (lost)
                return FAIL(error, HBLOCK_ERROR_FORMAT, "the copy would not be whole. %s: %s: %s",
                            input->path, lost->path, lost->problem);
        }
    }
    return HBLOCK_OK;
}
