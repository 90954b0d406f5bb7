// The Prose runtime. Generated from runtime/c/src: do not edit.
//
// - A runtime shares nothing with others. Use each from one thread at a time.
// - A `const char *` is UTF-8 that ends in a zero. Everything passed in is copied: the caller keeps it.
// - Text that comes out is a ProseText. It belongs to the runtime, and lasts until the next call that changes it.
// - A function that fails changes nothing, and prose_error says why. Null pointers are refused, unless said otherwise.
// - A callback may only use the prose_call_ functions, and must return: no exception or longjmp may leave it.

#ifndef PROSE_H
#define PROSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Stands for no object.
#define PROSE_NOBODY UINT64_MAX

// Stands for `world`, where a whiteboard's owner is asked for.
#define PROSE_WORLD 18446744073709551614ull

// Stands for all objects, where a receiver is asked for. The game's own ids are below this.
#define PROSE_EVERYONE 18446744073709551613ull

typedef enum ProseStatus {
  PROSE_OK = 0,
  // A null pointer, text that is not UTF-8, a number that is not finite, a list too deep or too long, or an id that is reserved.
  PROSE_INVALID = 1,
  // A callback called the runtime that it was called from.
  PROSE_BUSY = 2,
  // A script has errors.
  PROSE_BAD_SCRIPT = 3,
  // The scripts need a function, an event or a constant that the game has not defined. See `prose_missing`.
  PROSE_MISSING = 4,
  PROSE_BAD_BUNDLE = 5,
  PROSE_BAD_SAVE = 6,
  PROSE_ID_TAKEN = 7,
  // There is no such object, script, need or fault.
  PROSE_NOT_FOUND = 8,
  // A bug in the runtime. From now on this runtime can only be freed.
  PROSE_INTERNAL = 9,
} ProseStatus;

typedef enum ProseNeedKind {
  PROSE_NEED_FUNCTION = 0,
  PROSE_NEED_EVENT = 1,
  PROSE_NEED_CONSTANT = 2,
} ProseNeedKind;

typedef enum ProseFaultKind {
  PROSE_FAULT_ARITHMETIC = 0,
  PROSE_FAULT_TYPE = 1,
  PROSE_FAULT_STEPS = 2,
  PROSE_FAULT_DEPTH = 3,
  PROSE_FAULT_MEMORY = 4,
  PROSE_FAULT_MESSAGES = 5,
  PROSE_FAULT_OBJECTS = 6,
  PROSE_FAULT_HOST = 7,
  // The script called `fail`, and the message is its reason.
  PROSE_FAULT_FAILED = 8,
  // An index that a list or a text does not have.
  PROSE_FAULT_RANGE = 9,
  // A call finds no function that takes its values, or the `wait` at which a game was saved is gone.
  PROSE_FAULT_MISSING = 10,
} ProseFaultKind;

// Later versions may add more, such as vectors.
typedef enum ProseKind {
  PROSE_NUMBER = 0,
  PROSE_BOOL = 1,
  PROSE_STRING = 2,
  // An id, `PROSE_WORLD`, or `PROSE_NOBODY` for an object that is not there.
  PROSE_OBJECT = 3,
  PROSE_LIST = 4,
  PROSE_TABLE = 5,
} ProseKind;

// One call from a script to the game. It and its arguments last until the callback returns.
typedef struct ProseCall ProseCall;

// Scripts, and the objects that run them.
typedef struct ProseRuntime ProseRuntime;

// UTF-8. It does not end in a zero.
typedef struct ProseText {
  const char *bytes;
  size_t length;
} ProseText;

// The items of a list or of a table.
typedef struct ProseItems {
  const struct ProseValue *values;
  // A table has one beside each value. A list has none.
  const struct ProseText *keys;
  size_t count;
} ProseItems;

typedef union ProseContent {
  double number;
  bool truth;
  struct ProseText text;
  uint64_t object;
  struct ProseItems items;
  // Room for the kinds to come.
  uint64_t reserved[4];
} ProseContent;

// All zeros is the number 0.
typedef struct ProseValue {
  // A `ProseKind`.
  uint32_t kind;
  union ProseContent content;
} ProseValue;

// Gives 0, unless it calls `prose_call_return` or `prose_call_fail`.
typedef void (*ProseFunction)(struct ProseCall *call,
                              const struct ProseValue *arguments,
                              size_t count,
                              void *data);

// Makes the game's side of a new object, and gives its id, or `PROSE_NOBODY` to refuse.
typedef uint64_t (*ProseSpawn)(struct ProseText prefab, uint64_t creator, void *data);

// Hears that a script removed an object. If it removed itself, it may still make calls until the tick ends.
typedef void (*ProseRemove)(uint64_t object, void *data);

typedef struct ProseSource {
  const char *name;
  const char *prose;
} ProseSource;

// Something that scripts ask of the game.
typedef struct ProseNeed {
  enum ProseNeedKind kind;
  struct ProseText name;
} ProseNeed;

// One place at which a sentence or a check stopped. Text that does not apply is empty.
typedef struct ProseFault {
  enum ProseFaultKind kind;
  struct ProseText message;
  struct ProseText script;
  struct ProseText sentence;
  struct ProseText sentence_uid;
  // The uid of the block.
  struct ProseText block;
  size_t line;
  // The oldest object that it happened to.
  uint64_t object;
  // How often it happened here in this tick.
  uint64_t count;
} ProseFault;

// docs/embedding.md says what each is, and gives the defaults.
typedef struct ProseBudgets {
  uint64_t steps;
  uint64_t steps_per_tick;
  size_t depth;
  size_t memory;
  size_t text;
  size_t messages;
  size_t spawns;
  size_t objects;
} ProseBudgets;

// A key of a whiteboard, with its value.
typedef struct ProseEntry {
  const char *key;
  struct ProseValue value;
} ProseEntry;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Offers a function to scripts, or replaces it. A null function does nothing. `data` is passed on as it is.
enum ProseStatus prose_define_function(struct ProseRuntime *runtime,
                                       const char *name,
                                       ProseFunction function,
                                       void *data);

// Says that the game raises an event.
enum ProseStatus prose_define_event(struct ProseRuntime *runtime, const char *name);

// Gives a dotted name such as `Pawns.Red` its value, which cannot be an object, a list or a table, for the scripts loaded from now on.
enum ProseStatus prose_define_constant(struct ProseRuntime *runtime,
                                       const char *name,
                                       struct ProseValue value);

// Says what to call when a script spawns or removes an object. Either may be null; then spawning is a fault.
enum ProseStatus prose_on_objects(struct ProseRuntime *runtime,
                                  ProseSpawn spawn,
                                  ProseRemove remove,
                                  void *data);

// Sets the call's result. Text, lists and tables are copied at once.
void prose_call_return(struct ProseCall *call, struct ProseValue value);

// Makes the call a fault in its sentence, with this message.
void prose_call_fail(struct ProseCall *call, const char *message);

// Makes an object `it` for the rest of the sentence and its sub-sentences.
void prose_call_bind_it(struct ProseCall *call, uint64_t object);

// The object whose sentence is running, or `PROSE_NOBODY` in a check.
uint64_t prose_call_caller(const struct ProseCall *call);

// Reads a whiteboard, as `prose_get` does.
void prose_call_get(struct ProseCall *call,
                    uint64_t owner,
                    const char *key,
                    struct ProseValue *value);

// Counts costly work, such as a search, against the script's steps.
void prose_call_spend(struct ProseCall *call, uint32_t steps);

// Makes a runtime. The same scripts, seed and inputs give the same run on every machine.
struct ProseRuntime *prose_new(uint64_t seed);

// Frees a runtime. Null is fine.
enum ProseStatus prose_free(struct ProseRuntime *runtime);

// Why the last call that failed did so. It ends in a zero, and lasts until the next failure.
const char *prose_error(const struct ProseRuntime *runtime);

// Replaces all scripts with those of a bundle's JSON. Objects and whiteboards stay, and unchanged sentences carry
// on. If it fails, the old scripts keep running.
enum ProseStatus prose_load_bundle(struct ProseRuntime *runtime,
                                   const void *json,
                                   size_t length);

// Likewise from Prose text. The scripts run in this order.
enum ProseStatus prose_load(struct ProseRuntime *runtime,
                            const struct ProseSource *sources,
                            size_t count);

// The name of a loaded script that is not a check. Count up from 0 until it is `PROSE_NOT_FOUND`.
enum ProseStatus prose_script(const struct ProseRuntime *runtime,
                              size_t index,
                              struct ProseText *name);

// What the last load lacked, if it gave `PROSE_MISSING`. Count up from 0 until it is `PROSE_NOT_FOUND`.
enum ProseStatus prose_missing(const struct ProseRuntime *runtime,
                               size_t index,
                               struct ProseNeed *need);

// Runs one tick that lasts so many seconds, and says how many faults it had. `faults` may be null.
enum ProseStatus prose_tick(struct ProseRuntime *runtime, double seconds, size_t *faults);

// Runs a script once, as a check. If it did not pass, fault 0 says why.
enum ProseStatus prose_check(struct ProseRuntime *runtime, const char *name, bool *passed);

// A fault of the last tick or check.
enum ProseStatus prose_fault(const struct ProseRuntime *runtime,
                             size_t index,
                             struct ProseFault *fault);

enum ProseStatus prose_budgets(const struct ProseRuntime *runtime, struct ProseBudgets *budgets);

enum ProseStatus prose_set_budgets(struct ProseRuntime *runtime, struct ProseBudgets budgets);

// The whole run, as JSON, which lasts until the next `prose_save`.
enum ProseStatus prose_save(struct ProseRuntime *runtime, struct ProseText *json);

// Replaces the run with a saved one, under the scripts that are loaded now, which may be newer.
enum ProseStatus prose_restore(struct ProseRuntime *runtime, const void *json, size_t length);

// Says which scripts and whiteboard the objects of a prefab start with, whether added or spawned.
enum ProseStatus prose_define_prefab(struct ProseRuntime *runtime,
                                     const char *prefab,
                                     const char *const *scripts,
                                     size_t script_count,
                                     const struct ProseEntry *whiteboard,
                                     size_t entry_count);

// Adds an object, whose first tick is the next. `prefab` may be null, and so may the `name` that `object(name)`
// finds it by. `creator` may be `PROSE_NOBODY`.
enum ProseStatus prose_add(struct ProseRuntime *runtime,
                           uint64_t id,
                           const char *prefab,
                           const char *name,
                           uint64_t creator);

// Replaces an object's scripts. One that is not loaded does nothing until it is.
enum ProseStatus prose_set_scripts(struct ProseRuntime *runtime,
                                   uint64_t id,
                                   const char *const *scripts,
                                   size_t count);

// Removes an object, without calling the game back.
enum ProseStatus prose_remove(struct ProseRuntime *runtime, uint64_t id);

// For a change of scene: removes every object, and the messages and events on their way. `world` stays.
enum ProseStatus prose_clear_scene(struct ProseRuntime *runtime);

// Reads the whiteboard of an object or of `PROSE_WORLD`. What was never set reads as 0.
// A list or a table lasts until the next `prose_get`, or the next call that changes the runtime.
enum ProseStatus prose_get(const struct ProseRuntime *runtime,
                           uint64_t owner,
                           const char *key,
                           struct ProseValue *value);

enum ProseStatus prose_set(struct ProseRuntime *runtime,
                           uint64_t owner,
                           const char *key,
                           struct ProseValue value);

// Sends a message, which arrives on the next tick: `to` an object, or to `PROSE_EVERYONE` of a `prefab`, or with a
// null `prefab` to all.
enum ProseStatus prose_tell(struct ProseRuntime *runtime,
                            uint64_t to,
                            const char *prefab,
                            const char *message,
                            struct ProseValue value);

// Makes an event happen on the next tick, for the objects that `prose_tell` would reach. A sentence's event matches
// if its values are the first of these. `it` may be `PROSE_NOBODY`.
enum ProseStatus prose_raise(struct ProseRuntime *runtime,
                             uint64_t to,
                             const char *prefab,
                             const char *name,
                             const struct ProseValue *arguments,
                             size_t count,
                             uint64_t it);

struct ProseValue prose_number(double number);

struct ProseValue prose_bool(bool truth);

// The value points to this text, and does not copy it. Null is empty text.
struct ProseValue prose_string(const char *text);

struct ProseValue prose_object(uint64_t object);

// The value points to these items, and does not copy them.
struct ProseValue prose_list(const struct ProseValue *values, size_t count);

// The value points to these keys and to as many values, and does not copy them.
struct ProseValue prose_table(const struct ProseText *keys,
                              const struct ProseValue *values,
                              size_t count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PROSE_H */
