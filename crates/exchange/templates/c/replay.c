// Replays traces: replay library.json a.sandtrace b.sandtrace [other.json c.sandtrace] ...

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "sandtable.h"

static bool is_library(const char *path) {
    size_t length = strlen(path);
    return length >= 5 && strcmp(path + length - 5, ".json") == 0;
}

int main(int count, char **paths) {
    SandtableLibrary *library = NULL;
    int matched = 0, failed = 0;
    if (count < 3 || !is_library(paths[1])) {
        fprintf(stderr, "Name library.json, and then its traces.\n");
        return 2;
    }
    setlocale(LC_ALL, "");  // As a game may. It must change nothing.
    for (int nth = 1; nth < count; nth++) {
        char *text = sandtable_read_file(paths[nth]);
        bool has_worked = true;
        if (is_library(paths[nth])) {
            sandtable_library_free(library);
            library = text ? sandtable_library_load(text, strlen(text), NULL) : NULL;
            has_worked = library != NULL;
        } else if (library) {
            has_worked = text && sandtable_replay(library, text, strlen(text));
            matched += has_worked;
        }
        if (!has_worked) fprintf(stderr, "%s: %s\n", paths[nth], sandtable_error());
        failed += !has_worked;
        sandtable_string_free(text);
    }
    sandtable_library_free(library);
    printf("Traces that match: %d\n", matched);
    return failed > 0;
}
