#include "catalog.h"

#define MOST_WORK 64

// The ticks that an action has left, and what its end adds to the stock.
typedef struct Work {
    int ticks, loaves;
} Work;

struct Game {
    unsigned tick, served;
    int stock;
    Work work[MOST_WORK];
};
