// Does what a hurried programmer might. The behavior keeps each answer of `Ask()`, or its error, in the global `g`.

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "sandtable.h"

static SandtableRuntime *runtime;
static SandtableHost host;
static SandtableValue answer;
static const char *raised;

static bool says(const char *words) { return strstr(sandtable_error(), words) != NULL; }

static SandtableValue ask(void *user, const SandtableCall *call) {
    assert(!sandtable_tick(runtime, &host) && says("its own runtime"));
    sandtable_runtime_free(runtime);
    if (raised) sandtable_raise(raised);
    return answer;
}

static bool leaves_text(SandtableAgent agent, const char *words) {
    SandtableValue kept;
    assert(sandtable_tick(runtime, &host) && sandtable_tick(runtime, &host));
    assert(sandtable_get_global(runtime, agent, "g", &kept));
    return kept.kind == SANDTABLE_TEXT && strstr(kept.as.text.data, words) != NULL;
}

int main(void) {
    assert(!sandtable_read_file("absent.json") && says("absent.json"));
    assert(!sandtable_library_load(NULL, 9, NULL) && !sandtable_library_load("\xff", 1, NULL) && says("UTF-8"));
    assert(!sandtable_runtime_new(NULL, 1) && says("library is NULL"));
    assert(!sandtable_tick(NULL, &host) && !sandtable_snapshot(NULL) && says("runtime is NULL"));
    sandtable_runtime_free(NULL), sandtable_library_free(NULL), sandtable_string_free(NULL);

    char *json = sandtable_read_file("library.json");
    SandtableLibrary *library = sandtable_library_load(json, strlen(json), NULL);
    assert(!sandtable_runtime_restore(library, "{\"version\":9}", 13, &host) && says("version 9"));
    assert(!sandtable_runtime_restore(library, "{\"version\":1}", 13, &host) && says("damaged"));
    runtime = sandtable_runtime_new(library, 1);
    // A run outlives its library.
    sandtable_library_free(library);
    library = sandtable_library_load(json, strlen(json), NULL);
    sandtable_string_free(json);

    SandtableSpawn spawn = sandtable_spawn_of("Mane");
    assert(!sandtable_spawn(runtime, NULL) && !sandtable_spawn(runtime, &spawn) && says("`Mane`"));
    spawn = sandtable_spawn_of("Main");
    SandtableAgent agent = sandtable_spawn(runtime, &spawn);
    assert(sandtable_status(runtime, agent) == SANDTABLE_ACTIVE && sandtable_status(runtime, 7) == SANDTABLE_ABSENT);
    assert(!sandtable_set_global(runtime, agent, "h", answer) && !sandtable_get_global(runtime, agent, "g", NULL));
    assert(!sandtable_send(runtime, agent, "Alert", NULL, 0) && says("no event `Alert`"));
    assert(!sandtable_send_to_group(runtime, NULL, "Alert", NULL, 0) && says("group is NULL"));
    assert(!sandtable_tick(runtime, NULL) && says("host is NULL"));
    assert(leaves_text(agent, "`call` is NULL"));

    host.call = ask;
    answer.kind = 77;
    assert(leaves_text(agent, "77 is no kind"));
    answer.kind = SANDTABLE_LIST, answer.as.list.items = &answer, answer.as.list.count = 1;
    assert(leaves_text(agent, "too deep"));
    answer.kind = SANDTABLE_TEXT, answer.as.text.data = "gr\303\266\303\237er als", answer.as.text.length = 8;
    assert(leaves_text(agent, "gr\303\266\303\237er") && !leaves_text(agent, "als"));
    raised = "the door is stuck";
    assert(leaves_text(agent, raised));

    char *saved = sandtable_snapshot(runtime);
    strstr(saved, "\"g\":")[1] = 'h';
    SandtableRuntime *restored = sandtable_runtime_restore(library, saved, strlen(saved), &host);
    SandtableAgent owner = 0;
    char *loss = sandtable_loss(restored, 0, &owner);
    assert(sandtable_loss_count(restored) == 1 && owner == agent && strcmp(loss, "the global `h` is gone") == 0);
    assert(!sandtable_loss(restored, 1, NULL) && says("no loss 1") && sandtable_loss_count(runtime) == 0);
    sandtable_string_free(loss), sandtable_string_free(saved), sandtable_runtime_free(restored);
    sandtable_library_free(library);

    assert(sandtable_halt(runtime, agent, &host) && sandtable_status(runtime, agent) == SANDTABLE_FINISHED);
    assert(sandtable_despawn(runtime, agent, &host) && sandtable_status(runtime, agent) == SANDTABLE_ABSENT);
    sandtable_runtime_free(runtime);
    puts("All is as it should be.");
    return 0;
}
