// A day in the shop. A customer comes every six seconds, and every lasting action takes a second.

#include <stdio.h>

#include "shop.h"

// An agent here has one action at a time, or one more under an interrupt, so few ids are in use at once.
static Work *work_of(Game *game, SandtableAction action) { return &game->work[action % MOST_WORK]; }

static void begin(Game *game, SandtableAction action, int loaves) {
    work_of(game, action)->ticks = 10;
    work_of(game, action)->loaves = loaves;
}

void game_walk_to(Game *game, SandtableAgent agent, SandtableAction action, GamePlace place) { begin(game, action, 0); }
void game_serve(Game *game, SandtableAgent agent, SandtableAction action, GameCustomer who) { begin(game, action, -1); }
void game_restock(Game *game, SandtableAgent agent, SandtableAction action, int32_t loaves) { begin(game, action, loaves); }
void game_sweep(Game *game, SandtableAgent agent, SandtableAction action, double seconds) { begin(game, action, 0); }
void game_announce(Game *game, SandtableAgent agent, SandtableText words) { printf("%u: %s\n", agent, words.data); }
int32_t game_stock(Game *game, SandtableAgent agent) { return game->stock; }
double game_hour(Game *game, SandtableAgent agent) { return 8 + game->tick / 100.0; }
bool game_is_raining(Game *game, SandtableAgent agent) { return game->tick > 500; }

GameCustomer game_next_customer(Game *game, SandtableAgent agent) {
    GameCustomer next = {game->served < game->tick / 60, game->served};
    return next;
}

SandtableProgress game_poll(Game *game, SandtableAgent agent, SandtableAction action) {
    Work *work = work_of(game, action);
    if (--work->ticks > 0) return SANDTABLE_RUNNING;
    game->stock += work->loaves;
    game->served += work->loaves < 0;
    return SANDTABLE_DONE;
}

void game_cancel(Game *game, SandtableAgent agent, SandtableAction action) {}
void game_suspend(Game *game, SandtableAgent agent, SandtableAction action) {}
void game_resume(Game *game, SandtableAgent agent, SandtableAction action) {}
void game_agent_created(Game *game, SandtableAgent agent, const char *name) {}
void game_agent_destroyed(Game *game, SandtableAgent agent) {}
