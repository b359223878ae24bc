// The game that `live.rs` describes.

#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sandtable.h"

static double longest;

static SandtableValue whole(int32_t n) {
    SandtableValue value = {SANDTABLE_INT, 0, {0}};
    value.as.integer = n;
    return value;
}

static SandtableValue call(void *user, const SandtableCall *call) {
    if (call->function == 0) printf("report %d\n", call->arguments[0].as.integer);
    return whole(0);
}

static SandtableProgress poll(void *user, SandtableAgent agent, SandtableAction action) {
    if (sandtable_poll_seconds() > longest) longest = sandtable_poll_seconds();
    return SANDTABLE_RUNNING;
}

static void print_and_free(const char *format, char *text) {
    printf(format, text);
    sandtable_string_free(text);
}

int main(int count, char **given) {
    const char *signatures[] = {"Report(n: int)", "Work() lasting", NULL};
    char *json = sandtable_read_file("library.json"), *charts = sandtable_read_file("charts.json");
    SandtableLibrary *library = sandtable_library_load(json, strlen(json), signatures);
    SandtableRuntime *runtime = sandtable_runtime_new(library, 1);
    SandtableHost game = {NULL, call, poll, NULL, NULL, NULL, NULL, NULL}, *host = &game;
    SandtableSpawn spawn = sandtable_spawn_of("Main");
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (strcmp(given[1], "attach") == 0) {
        sandtable_attach(runtime, NULL);
        sandtable_spawn(runtime, &spawn);
        for (; sandtable_tick(runtime, host); usleep(5000))
            if (sandtable_is_held(runtime)) puts("held");
        return 1;
    }

    SandtableValue five = whole(5), six = whole(6), seven = whole(7), nine = whole(9), shared, entry;
    sandtable_start_flight_recorder(runtime, 60, charts);
    spawn.behavior = "Listen";
    spawn.name = "ann";
    SandtableAgent ann = sandtable_spawn(runtime, &spawn), first = 0;
    sandtable_report_position(runtime, ann, 1, 2, 90);
    sandtable_advance(runtime, 0.4, host);
    sandtable_send_to_group(runtime, "all", "Hit", &seven, 1);
    sandtable_advance(runtime, 0.4, host);
    sandtable_send_message(runtime, ann, whole(0), whole(8));
    sandtable_advance(runtime, 0.4, host);
    sandtable_set_shared(runtime, "all", "level", whole(3));
    sandtable_post(runtime, "board", "key", whole(4));
    sandtable_get_shared(runtime, "all", "level", &shared);
    sandtable_read_board(runtime, "board", "key", &entry);
    printf("shared %d, board %d\nstack", shared.as.integer, entry.as.integer);
    sandtable_push_behavior(runtime, ann, "Say", &five, 1, host);
    for (size_t depth = 0; depth < sandtable_stack_depth(runtime, ann, 0); depth++)
        print_and_free(" %s", sandtable_frame(runtime, ann, 0, depth, false));
    puts("");
    sandtable_advance(runtime, 0.4, host);
    sandtable_start_parallel(runtime, ann, "Say", &six, 1, host);
    sandtable_start_parallel(runtime, ann, "Main", NULL, 0, host);
    sandtable_stop_parallel(runtime, ann, "Main", host);
    sandtable_set_priority(runtime, ann, 2);
    sandtable_set_frequency(runtime, ann, 100);
    sandtable_advance(runtime, 1.8, host);
    printf("longest poll %.0f ms\n", longest * 1000);
    sandtable_set_behavior(runtime, ann, "Say", &nine, 1, host);
    sandtable_tick_agent(runtime, ann, host);
    sandtable_agents(runtime, &first, 1);
    printf("agent %u", first);
    print_and_free(" is %s", sandtable_agent_name(runtime, ann));
    printf(", after %u ticks\n", (unsigned)sandtable_ticks(runtime));

    size_t length = 0;
    const uint8_t *flight = sandtable_flight_recording(runtime, false, &length);
    FILE *file = fopen("talk.sandflight", "wb");
    if (!sandtable_leave_out_of_flight_recording(runtime, ann)) return 1;
    if (!file || fwrite(flight, 1, length, file) != length || fclose(file) || !sandtable_reload(runtime, library, host)) return 1;
    printf("losses %u\n", (unsigned)sandtable_loss_count(runtime));
    sandtable_string_free(json);
    sandtable_string_free(charts);
    sandtable_runtime_free(runtime);
    sandtable_library_free(library);
    return 0;
}
