// The village on what `export --to c` writes. `world.rs` is the same game in Rust.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "catalog.h"

enum { VILLAGERS = 1000, TICKS = 1000 };
typedef enum { NONE, FAIL, GATHER, UNLOAD, SLEEP, EAT, SCARE } Effect;
typedef struct { uint32_t left; double x, y; Effect effect; int good; } Task;
typedef struct {
    uint32_t rng, tick, rain_phase, wolf_left;
    double x, y, wolf_x, wolf_y, hunger, fatigue;
    int32_t load, stock[3];
    uint64_t hash;
    Task task, parked;
} Body;
struct Game { Body bodies[VILLAGERS]; };

#define BODY (&game->bodies[agent - 1])

static uint64_t fold(uint64_t hash, uint64_t word) { return ((hash << 5 | hash >> 59) ^ word) * 0x100000001b3; }
static uint64_t bits(double number) { uint64_t word; memcpy(&word, &number, 8); return word; }
static double distance(double x, double y) { return sqrt(x * x + y * y); }
static void request(Body *it, uint64_t code) { it->hash = fold(it->hash, (uint64_t)it->tick * 16 + code); }
static void add(Body *it, uint64_t word) { it->hash = fold(it->hash, word); }

static void begin(Body *it, double seconds, Effect effect) {
    uint32_t left = (uint32_t)(seconds * 10);
    it->task = (Task){.left = left ? left : 1, .effect = effect};
}

static void update(Body *it) {
    it->rng = it->rng * 1664525 + 1013904223;
    it->tick++, it->hunger += 0.125, it->fatigue += 0.0625;
    if (it->wolf_left) {
        it->wolf_left--;
    } else if (it->rng >> 23 == 0) {
        it->wolf_x = it->x + ((it->rng >> 8 & 31) - 15.5), it->wolf_y = it->y + ((it->rng >> 13 & 15) - 7.5), it->wolf_left = 30;
    }
    if (!it->task.left) return;
    it->x += it->task.x, it->y += it->task.y;
    if (--it->task.left) return;
    switch (it->task.effect) {
    case GATHER: it->load += 3; break;
    case UNLOAD:
        for (int good = 0; good < 3; good++) it->stock[good] = it->stock[good] > 2 ? it->stock[good] - 2 : 0;
        it->stock[it->task.good] += it->load, it->load = 0;
        break;
    case SLEEP: it->fatigue = 0; break;
    case EAT: it->hunger = 0, it->stock[0] -= it->stock[0] > 0; break;
    case SCARE: it->wolf_left = 0; break;
    default: break;
    }
}

void game_walk_to(Game *game, SandtableAgent agent, SandtableAction action, SandtableVector place, GameGait gait) {
    Body *it = BODY;
    request(it, 1), add(it, bits(place.x)), add(it, bits(place.y)), add(it, gait);
    double speed = (gait == GAME_GAIT_RUN ? 0.75 : 0.375) / ((it->rng >> 24 & 7) == 0 ? 3 : 1);
    uint32_t left = (uint32_t)(distance(place.x - it->x, place.y - it->y) / speed) + 1;
    it->task = (Task){.left = left, .x = (place.x - it->x) * (1.0 / left), .y = (place.y - it->y) * (1.0 / left)};
}

void game_gather(Game *game, SandtableAgent agent, SandtableAction action, GamePlot plot, double seconds) {
    request(BODY, 2), add(BODY, plot.id), add(BODY, bits(seconds));
    begin(BODY, seconds, (BODY->rng >> 20 & 7) == 0 ? FAIL : GATHER);
}

void game_unload(Game *game, SandtableAgent agent, SandtableAction action, GameGood good, double seconds) {
    request(BODY, 3), add(BODY, good), add(BODY, bits(seconds)), begin(BODY, seconds, UNLOAD);
    BODY->task.good = good;
}

static void rest(Body *it, uint64_t code, double seconds, Effect effect) {
    request(it, code), add(it, bits(seconds)), begin(it, seconds, effect);
}

void game_sleep(Game *game, SandtableAgent agent, SandtableAction action, double seconds) { rest(BODY, 4, seconds, SLEEP); }
void game_eat(Game *game, SandtableAgent agent, SandtableAction action, double seconds) { rest(BODY, 5, seconds, EAT); }
void game_wait(Game *game, SandtableAgent agent, SandtableAction action, double seconds) { rest(BODY, 6, seconds, NONE); }
void game_scare(Game *game, SandtableAgent agent, SandtableAction action, GameWolf wolf) { request(BODY, 7), begin(BODY, 1.5, SCARE); }
void game_shout(Game *game, SandtableAgent agent, double loudness) { request(BODY, 8), add(BODY, bits(loudness)); }
SandtableVector game_my_position(Game *game, SandtableAgent agent) { return (SandtableVector){BODY->x, BODY->y, 0}; }
double game_need(Game *game, SandtableAgent agent, GameUrge urge) { return urge == GAME_URGE_HUNGER ? BODY->hunger : BODY->fatigue; }
int32_t game_load(Game *game, SandtableAgent agent) { return BODY->load; }
int32_t game_stock(Game *game, SandtableAgent agent, GameGood good) { return BODY->stock[good]; }
bool game_is_raining(Game *game, SandtableAgent agent) { return (BODY->tick + BODY->rain_phase) % 512 < 32; }
SandtableVector game_wolf_position(Game *game, SandtableAgent agent, GameWolf wolf) { return (SandtableVector){BODY->wolf_x, BODY->wolf_y, 0}; }
SandtableAgent game_neighbour(Game *game, SandtableAgent agent) { return (agent + 6) % VILLAGERS + 1; }

GameGood game_scarcest(Game *game, SandtableAgent agent) {
    int least = BODY->stock[1] < BODY->stock[0];
    return BODY->stock[2] < BODY->stock[least] ? 2 : least;
}

GameWolf game_nearest_wolf(Game *game, SandtableAgent agent, double within) {
    return (GameWolf){BODY->wolf_left && distance(BODY->x - BODY->wolf_x, BODY->y - BODY->wolf_y) <= within, 0};
}

GamePlot game_find_plot(Game *game, SandtableAgent agent, GameGood good) {
    return (GamePlot){BODY->rng >> 28 != 0, (BODY->rng >> 16 & 15) * 3 + good};
}

SandtableVector game_plot_place(Game *game, SandtableAgent agent, GamePlot plot) {
    return (SandtableVector){plot.id * 5 % 23 - 11.0, plot.id * 7 % 19 - 9.0, 0};
}

SandtableProgress game_poll(Game *game, SandtableAgent agent, SandtableAction action) {
    return BODY->task.left ? SANDTABLE_RUNNING : BODY->task.effect == FAIL ? SANDTABLE_FAILED : SANDTABLE_DONE;
}

void game_cancel(Game *game, SandtableAgent agent, SandtableAction action) { request(BODY, 9), BODY->task = (Task){0}; }
void game_suspend(Game *game, SandtableAgent agent, SandtableAction action) { request(BODY, 10), BODY->parked = BODY->task, BODY->task = (Task){0}; }
void game_resume(Game *game, SandtableAgent agent, SandtableAction action) { request(BODY, 11), BODY->task = BODY->parked; }
void game_agent_created(Game *game, SandtableAgent agent, const char *name) {}
void game_agent_destroyed(Game *game, SandtableAgent agent) {}

int main(void) {
    static Game game;
    char *json = sandtable_read_file("library.json");
    SandtableRuntime *runtime = sandtable_runtime_new(catalog_load(json, strlen(json)), 0);
    for (uint32_t nth = 0; nth < VILLAGERS; nth++) {
        Body *it = &game.bodies[nth];
        *it = (Body){.rng = nth * 2654435761u + 1, .rain_phase = nth * 31 % 512, .x = nth * 7 % 17 - 8.0, .y = nth * 11 % 13 - 6.0,
                     .hunger = nth * 13 % 70, .fatigue = nth * 29 % 60, .load = nth % 8, .stock = {2 + nth % 7, 3 + nth % 5, 1 + nth % 9}};
        SandtableGlobal globals[] = {
            {"home", {SANDTABLE_VECTOR, .as.vector = {it->x, it->y, 0}}},
            {"courage", {SANDTABLE_FLOAT, .as.number = nth * 37 % 101 / 100.0}},
            {"diligence", {SANDTABLE_FLOAT, .as.number = nth * 53 % 101 / 100.0}},
            {"wanted", {SANDTABLE_CHOICE, .as.choice = nth % 3}},
        };
        SandtableSpawn spawn = sandtable_spawn_of("Villager");
        spawn.globals = globals, spawn.global_count = 4;
        sandtable_spawn(runtime, &spawn);
    }
    SandtableHost host = catalog_host(&game);
    clock_t began = clock();
    for (int tick = 0; tick < TICKS; tick++) {
        for (int nth = 0; nth < VILLAGERS; nth++) update(&game.bodies[nth]);
        sandtable_tick(runtime, &host);
    }
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    uint64_t checksum = 0xcbf29ce484222325;
    for (int nth = 0; nth < VILLAGERS; nth++) checksum = fold(checksum, game.bodies[nth].hash);
    printf("%f %016llx\n", seconds, (unsigned long long)checksum);
}
