#include <stdio.h>
#include <string.h>

#include "shop.h"

int main(void) {
    char *json = sandtable_read_file("library.json");
    SandtableLibrary *library = json ? catalog_load(json, strlen(json)) : NULL;
    sandtable_string_free(json);
    if (!library) return fprintf(stderr, "%s\n", sandtable_error()), 1;

    Game shop = {.stock = 6};
    SandtableHost host = catalog_host(&shop);
    SandtableRuntime *runtime = sandtable_runtime_new(library, 1);
    sandtable_spawn(runtime, &(SandtableSpawn){.behavior = "KeepShop", .population = "townsfolk", .individual = 1});
    sandtable_spawn(runtime, &(SandtableSpawn){.behavior = "Assist", .population = "townsfolk", .individual = 2});
    for (shop.tick = 1; shop.tick <= 950; shop.tick++) sandtable_tick(runtime, &host);
    printf("Sold %u loaves.\n", shop.served);
    sandtable_runtime_free(runtime);
    sandtable_library_free(library);
    return 0;
}
