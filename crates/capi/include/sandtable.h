// Sandtable's runtime, for C and C++. cbindgen wrote this file.
//
// A function that fails gives NULL, false or 0, and sandtable_error() then says why.
// Every text is UTF-8. A pointer that you pass must be NULL or valid, and is not kept after the call.
// A library may be shared between threads; a runtime may be used by one thread at a time.
// A callback must return: no C++ exception or longjmp may leave it.

#ifndef SANDTABLE_H
#define SANDTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Compiled behaviors. It never changes.
typedef struct SandtableLibrary SandtableLibrary;

// A run of a library, with its agents. From within one of its own callbacks, every function on it fails.
typedef struct SandtableRuntime SandtableRuntime;

// Says which member of a value's union counts.
typedef uint32_t SandtableKind;

// One from the runtime also has a zero byte after its end.
typedef struct SandtableText {
    const char *data;
    size_t length;
} SandtableText;

typedef struct SandtableVector {
    double x;
    double y;
    double z;
} SandtableVector;

typedef struct SandtableList {
    const struct SandtableValue *items;
    size_t count;
} SandtableList;

// Counted from 1, and never used twice. 0 is no agent.
typedef uint32_t SandtableAgent;

typedef union SandtableData {
    bool flag;
    int32_t integer;
    double number;
    struct SandtableText text;
    struct SandtableVector vector;
    struct SandtableList list;
    SandtableAgent agent;
    // The position of an enum's value, from 0.
    uint32_t choice;
    uint64_t handle;
} SandtableData;

// One that is all zeros is null.
typedef struct SandtableValue {
    SandtableKind kind;
    // Which enum or handle of the library it is of, from 1. Leave it 0, and it takes the type of its place.
    uint32_t of;
    union SandtableData as;
} SandtableValue;

typedef struct SandtableGlobal {
    const char *name;
    struct SandtableValue value;
} SandtableGlobal;

// How an agent starts. All but `behavior` may be zero.
typedef struct SandtableSpawn {
    const char *behavior;
    const char *name;
    const struct SandtableValue *arguments;
    size_t argument_count;
    // What its attributes are drawn from.
    const char *population;
    // Which of the population it is, from 1.
    uint32_t individual;
    // Globals, attributes and descriptors to set before its first variant is chosen.
    const struct SandtableGlobal *globals;
    size_t global_count;
    // From 0 for every tick to 100 for the longest update period. A negative one freezes it.
    int32_t frequency;
    // Lower numbers run first.
    int32_t priority;
} SandtableSpawn;

// Names one start of a lasting action, from its start to its end. It is kept in snapshots.
typedef uint64_t SandtableAction;

// An agent's use of an action or predicate. All that it points to lasts for the callback.
typedef struct SandtableCall {
    SandtableAgent agent;
    // Its position among the signatures that the library was loaded with, or else among the library's own.
    uint32_t function;
    // Not 0 if this starts a lasting action.
    SandtableAction action;
    // One for each parameter, each of the parameter's type. No agent and no handle are null.
    const struct SandtableValue *arguments;
    size_t count;
} SandtableCall;

typedef uint32_t SandtableProgress;

// The game's side of a run. Each callback gets `user`, and all but `call` may be NULL.
//
// A lasting action ends exactly once: `poll` gives something other than `SANDTABLE_RUNNING`, or `cancel` is called.
typedef struct SandtableHost {
    void *user;
    // Answers a predicate, or carries out or starts an action. The answer is copied just after the return.
    struct SandtableValue (*call)(void *user, const struct SandtableCall *call);
    SandtableProgress (*poll)(void *user, SandtableAgent agent, SandtableAction action);
    void (*cancel)(void *user, SandtableAgent agent, SandtableAction action);
    void (*suspend)(void *user, SandtableAgent agent, SandtableAction action);
    void (*resume)(void *user, SandtableAgent agent, SandtableAction action);
    void (*agent_created)(void *user, SandtableAgent agent, const char *name);
    void (*agent_destroyed)(void *user, SandtableAgent agent);
} SandtableHost;

typedef uint32_t SandtableStatus;

// As a host's `call`, but it writes its answer to a value that is null at first.
typedef void (*SandtablePointerCall)(void *user, const struct SandtableCall *call, struct SandtableValue *answer);

// There is no such agent.
#define SANDTABLE_ABSENT 0

#define SANDTABLE_ACTIVE 1

// All its behaviors have ended.
#define SANDTABLE_FINISHED 2

// An error has stopped it.
#define SANDTABLE_STOPPED 3

#define SANDTABLE_RUNNING 0

#define SANDTABLE_DONE 1

// An outcome, not an error: behaviors read it with `Failed()`.
#define SANDTABLE_FAILED 2

#define SANDTABLE_NULL 0

#define SANDTABLE_BOOL 1

#define SANDTABLE_INT 2

#define SANDTABLE_FLOAT 3

#define SANDTABLE_TEXT 4

#define SANDTABLE_VECTOR 5

#define SANDTABLE_LIST 6

#define SANDTABLE_AGENT 7

#define SANDTABLE_CHOICE 8

#define SANDTABLE_HANDLE 9

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// One that has this behavior, and zeros for all else.
struct SandtableSpawn sandtable_spawn_of(const char *behavior);

// Adds an agent, which first runs on the next tick.
SandtableAgent sandtable_spawn(struct SandtableRuntime *runtime, const struct SandtableSpawn *spawn);

// Removes an agent, if it is there, and cancels its lasting actions.
bool sandtable_despawn(struct SandtableRuntime *runtime, SandtableAgent agent, const struct SandtableHost *host);

// Ends an agent's behaviors where they are, and cancels its lasting actions. It stays, as finished.
bool sandtable_halt(struct SandtableRuntime *runtime, SandtableAgent agent, const struct SandtableHost *host);

// For an agent that is stopped, `sandtable_error()` then says by what.
SandtableStatus sandtable_status(const struct SandtableRuntime *runtime, SandtableAgent agent);

// Sets a global, an attribute or a descriptor. A descriptor or an enum's value may be given by name, as text.
bool sandtable_set_global(struct SandtableRuntime *runtime,
                          SandtableAgent agent,
                          const char *name,
                          struct SandtableValue value);

// Sends one of the catalog's events to an agent, which hears it on its next turn. Arguments that are left out have their defaults.
bool sandtable_send(struct SandtableRuntime *runtime,
                    SandtableAgent agent,
                    const char *event,
                    const struct SandtableValue *arguments,
                    size_t argument_count);

// Sends an event to each member of a group. The name of a group that has a `per` is followed by that value, as in `squad/alpha`.
bool sandtable_send_to_group(struct SandtableRuntime *runtime,
                             const char *group,
                             const char *event,
                             const struct SandtableValue *arguments,
                             size_t argument_count);

// Reads a global, an attribute or a descriptor. A text or a list lasts until this is next called, or the next tick.
bool sandtable_get_global(const struct SandtableRuntime *runtime,
                          SandtableAgent agent,
                          const char *name,
                          struct SandtableValue *value);

// Why the last function that failed on this thread did. The text lasts until the next failure.
const char *sandtable_error(void);

// Reads a text file, for `sandtable_string_free` to free. An engine may as well use its own files.
char *sandtable_read_file(const char *path);

// Frees a `char *` that one of these functions gave. NULL is allowed.
void sandtable_string_free(char *string);

// Puts a message in an agent's queue. Its sender is null. An agent that is gone gets nothing, and a full queue is a failure.
bool sandtable_send_message(struct SandtableRuntime *runtime,
                            SandtableAgent agent,
                            struct SandtableValue kind,
                            struct SandtableValue data);

// Sends a message to each member of a group.
bool sandtable_send_message_to_group(struct SandtableRuntime *runtime,
                                     const char *group,
                                     struct SandtableValue kind,
                                     struct SandtableValue data);

// Reads one of a group's shared variables, as `sandtable_get_global` reads a global.
bool sandtable_get_shared(const struct SandtableRuntime *runtime,
                          const char *group,
                          const char *name,
                          struct SandtableValue *value);

// Writes a shared variable.
bool sandtable_set_shared(struct SandtableRuntime *runtime,
                          const char *group,
                          const char *name,
                          struct SandtableValue value);

// Reads an entry of a blackboard, which is null if there is none.
bool sandtable_read_board(const struct SandtableRuntime *runtime,
                          const char *board,
                          const char *key,
                          struct SandtableValue *value);

// Writes an entry of a blackboard, and makes the blackboard if there is none.
bool sandtable_post(struct SandtableRuntime *runtime, const char *board, const char *key, struct SandtableValue value);

// Replaces an agent's main stack, and so also restarts one that has finished or stopped.
bool sandtable_set_behavior(struct SandtableRuntime *runtime,
                            SandtableAgent agent,
                            const char *behavior,
                            const struct SandtableValue *arguments,
                            size_t argument_count,
                            const struct SandtableHost *host);

// Puts a behavior on top of an agent's main stack, which goes on when that has ended.
bool sandtable_push_behavior(struct SandtableRuntime *runtime,
                             SandtableAgent agent,
                             const char *behavior,
                             const struct SandtableValue *arguments,
                             size_t argument_count,
                             const struct SandtableHost *host);

// Starts a behavior on a stack of its own, unless it has one already.
bool sandtable_start_parallel(struct SandtableRuntime *runtime,
                              SandtableAgent agent,
                              const char *behavior,
                              const struct SandtableValue *arguments,
                              size_t argument_count,
                              const struct SandtableHost *host);

// Stops the parallel stack that began with this behavior.
bool sandtable_stop_parallel(struct SandtableRuntime *runtime,
                             SandtableAgent agent,
                             const char *behavior,
                             const struct SandtableHost *host);

// Sets how often an agent has a turn, as a spawn's `frequency` does.
bool sandtable_set_frequency(struct SandtableRuntime *runtime, SandtableAgent agent, int32_t frequency);

// Sets an agent's place in the order of a tick. Lower numbers run first.
bool sandtable_set_priority(struct SandtableRuntime *runtime, SandtableAgent agent, int32_t priority);

// Gives one agent a turn now, even a frozen one. The clock does not move.
bool sandtable_tick_agent(struct SandtableRuntime *runtime, SandtableAgent agent, const struct SandtableHost *host);

// Writes the first `capacity` agents to `agents`, in order of creation, and gives how many there are in all.
size_t sandtable_agents(const struct SandtableRuntime *runtime, SandtableAgent *agents, size_t capacity);

// An agent's name, for `sandtable_string_free` to free.
char *sandtable_agent_name(const struct SandtableRuntime *runtime, SandtableAgent agent);

// How many behaviors are on one of an agent's stacks. Stack 0 is the main one, and one that it does not have is empty.
size_t sandtable_stack_depth(const struct SandtableRuntime *runtime, SandtableAgent agent, size_t stack);

// The name of a behavior on a stack, counted from 0 at its base, or with `node` the text of its current node.
// It is for `sandtable_string_free` to free.
char *sandtable_frame(const struct SandtableRuntime *runtime,
                      SandtableAgent agent,
                      size_t stack,
                      size_t depth,
                      bool node);

// Lets the editor on this machine watch the run, hold it, and push edits into it. It is for development builds.
//
// With NULL for the address, it finds the editor by itself. It keeps trying on another thread, and never holds a tick up.
bool sandtable_attach(struct SandtableRuntime *runtime,
                      const char *address);

// Drops the link to the editor.
bool sandtable_detach(struct SandtableRuntime *runtime);

// Whether the editor has paused the run, so that ticks do nothing.
bool sandtable_is_held(const struct SandtableRuntime *runtime);

// Tells traces and the editor where an agent is, in metres, and how many degrees anticlockwise from east it faces.
bool sandtable_report_position(struct SandtableRuntime *runtime,
                               SandtableAgent agent,
                               double east,
                               double north,
                               double facing);

// Keeps at least the run's last so many seconds from now on. `charts` is the text of the export's `charts.json`.
bool sandtable_start_flight_recorder(struct SandtableRuntime *runtime, double seconds, const char *charts);

// Drops all that the flight recorder holds.
bool sandtable_stop_flight_recorder(struct SandtableRuntime *runtime);

// Has the flight recorder keep nothing more of an agent but what it does to others.
bool sandtable_leave_out_of_flight_recording(struct SandtableRuntime *runtime, SandtableAgent agent);

// The bytes of a `.sandflight` file, which last until this is next called. Their number goes to `length`.
//
// It gives NULL if the recorder is off, and with `only_after_a_fault` unless an error has stopped an agent since that was last asked.
const uint8_t *sandtable_flight_recording(struct SandtableRuntime *runtime,
                                          bool only_after_a_fault,
                                          size_t *length);

// Within `call`, makes it end in an error, which goes to the behavior's catch node or stops its agent.
void sandtable_raise(const char *message);

// Within `poll`, the seconds that this turn of the agent stands for. That is more than a tick's if it has a frequency.
double sandtable_poll_seconds(void);

// Loads the text of a `library.json`. One that is damaged or newer is refused.
//
// `signatures` are the host's actions and predicates, with NULL after the last; a library that needs
// others is refused. If it is NULL itself, calls are numbered as in the library.
struct SandtableLibrary *sandtable_library_load(const char *json, size_t length, const char *const *signatures);

// Its runtimes go on without it. NULL is allowed.
void sandtable_library_free(struct SandtableLibrary *library);

// How often the game is expected to tick.
uint32_t sandtable_ticks_per_second(const struct SandtableLibrary *library);

// Runs the library on the answers in the text of a trace, and says whether it does all that was recorded.
bool sandtable_replay(const struct SandtableLibrary *library, const char *trace, size_t length);

// The same library, seed and answers give the same run.
struct SandtableRuntime *sandtable_runtime_new(const struct SandtableLibrary *library, uint64_t seed);

// Goes on from the text of a snapshot. In an edited library, a behavior that has lost its node or a value starts again,
// and the host is told to cancel its action. `sandtable_loss` then says all that could not be carried over.
struct SandtableRuntime *sandtable_runtime_restore(const struct SandtableLibrary *library,
                                                   const char *snapshot,
                                                   size_t length,
                                                   const struct SandtableHost *host);

// Goes on in an edited library, as a restore would. `sandtable_loss` then says all that could not be carried over.
bool sandtable_reload(struct SandtableRuntime *runtime,
                      const struct SandtableLibrary *library,
                      const struct SandtableHost *host);

// Answers this run's calls through a pointer, in place of the host's `call`. LuaJIT's FFI cannot return a struct from a callback.
bool sandtable_answer_through_pointer(struct SandtableRuntime *runtime,
                                      SandtablePointerCall call);

// How many things the last restore or reload could not carry over into this run.
size_t sandtable_loss_count(const struct SandtableRuntime *runtime);

// One of those losses, counted from 0, as a sentence for `sandtable_string_free` to free.
// Unless `agent` is NULL, it is set to whose loss it is, or to 0 for a blackboard's.
char *sandtable_loss(const struct SandtableRuntime *runtime, size_t index, SandtableAgent *agent);

// The host hears nothing of it. NULL is allowed.
void sandtable_runtime_free(struct SandtableRuntime *runtime);

// Runs one tick of every agent that is due. An agent's error stops only that agent, and is no failure here.
bool sandtable_tick(struct SandtableRuntime *runtime, const struct SandtableHost *host);

// Runs as many ticks as fit into the seconds that have passed. The rest counts towards the next.
bool sandtable_advance(struct SandtableRuntime *runtime, double seconds, const struct SandtableHost *host);

// How many ticks have run.
uint64_t sandtable_ticks(const struct SandtableRuntime *runtime);

// The whole state of the run as JSON, for `sandtable_string_free` to free.
char *sandtable_snapshot(const struct SandtableRuntime *runtime);

// Begins a new trace from the run as it stands. Ticks are slower while one is kept.
bool sandtable_start_trace(struct SandtableRuntime *runtime);

// The lines of the trace since the last call, to be appended to a `.sandtrace` file, for `sandtable_string_free` to free.
char *sandtable_take_trace(struct SandtableRuntime *runtime);

// Ends the trace, and gives its last lines, for `sandtable_string_free` to free.
char *sandtable_stop_trace(struct SandtableRuntime *runtime);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SANDTABLE_H */
