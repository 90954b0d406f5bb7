// The C API, used from C.

#include <math.h>
#include <prose.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Not assert, which an optimised build would leave out.
#define EXPECT(truth) ((truth) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #truth), exit(1)))
#define OK(call) EXPECT((call) == PROSE_OK)

static ProseRuntime *runtime;
static uint64_t removed;

static bool is(ProseText text, const char *expected) {
  return text.length == strlen(expected) && memcmp(text.bytes, expected, text.length) == 0;
}

static ProseValue get(uint64_t owner, const char *key) {
  ProseValue value;
  OK(prose_get(runtime, owner, key, &value));
  return value;
}

static void start(const char *prose) {
  const char *name = "main";
  ProseSource source = {name, prose};
  OK(prose_load(runtime, &source, 1));
  OK(prose_clear_scene(runtime));
  OK(prose_add(runtime, 7, NULL, "hero", PROSE_NOBODY));
  OK(prose_set_scripts(runtime, 7, &name, 1));
}

static size_t tick(void) {
  size_t faults;
  OK(prose_tick(runtime, 0.25, &faults));
  return faults;
}

static void greet(ProseCall *call, const ProseValue *arguments, size_t count, void *data) {
  char greeting[64];
  ProseValue rank;
  EXPECT(count == 3 && arguments[0].kind == PROSE_STRING && arguments[1].content.truth);
  EXPECT(arguments[2].kind == PROSE_OBJECT && arguments[2].content.object == prose_call_caller(call));
  prose_call_get(call, PROSE_WORLD, "rank", &rank);
  ProseText name = arguments[0].content.text;
  snprintf(greeting, sizeof greeting, "%s %.*s %g", (char *)data, (int)name.length, name.bytes, rank.content.number);
  prose_call_return(call, prose_string(greeting));
  memset(greeting, 0, sizeof greeting);
  prose_call_bind_it(call, 7);
}

static void misbehave(ProseCall *call, const ProseValue *arguments, size_t count, void *data) {
  (void)count, (void)data;
  EXPECT(prose_tick(runtime, 1, NULL) == PROSE_BUSY && prose_free(runtime) == PROSE_BUSY);
  if (arguments[0].content.number == 1) prose_call_fail(call, "Not now");
  if (arguments[0].content.number == 2) prose_call_return(call, prose_number(INFINITY));
  if (arguments[0].content.number == 3) prose_call_return(call, prose_string("\xff"));
  if (arguments[0].content.number == 4) prose_call_spend(call, UINT32_MAX);
}

static uint64_t spawn(ProseText prefab, uint64_t creator, void *data) {
  (void)data;
  return is(prefab, "bat") ? creator + 100 : PROSE_NOBODY;
}

static void on_remove(uint64_t object, void *data) { *(uint64_t *)data = object; }

static void values_cross_both_ways(void) {
  OK(prose_define_function(runtime, "greet", NULL, NULL));
  OK(prose_define_constant(runtime, "Names.Hero", prose_string("Zoë")));
  OK(prose_set(runtime, PROSE_WORLD, "rank", prose_number(2.5)));
  start("sentence A: { then: { wbset(self, \"said\", greet(Names.Hero, true, self)); wbset(self, \"it\", it); } }");
  EXPECT(tick() == 0 && get(7, "said").kind == PROSE_NUMBER && get(7, "it").content.object == PROSE_NOBODY);
  OK(prose_define_function(runtime, "greet", greet, "Hello"));
  EXPECT(tick() == 0 && is(get(7, "said").content.text, "Hello Zoë 2.5") && get(7, "it").content.object == 7);
}

static void last_two(ProseCall *call, const ProseValue *arguments, size_t count, void *data) {
  (void)data;
  EXPECT(count == 1 && arguments[0].kind == PROSE_LIST);
  ProseItems items = arguments[0].content.items;
  prose_call_return(call, prose_list(items.values + items.count - 2, 2));
}

static void lists_and_tables_cross_both_ways(void) {
  ProseValue bag[] = {prose_string("rope"), prose_number(2)}, endless;
  ProseValue values[] = {prose_list(bag, 2), prose_bool(true)};
  ProseText keys[] = {{"bag", 3}, {"awake", 5}};
  OK(prose_define_function(runtime, "last_two", last_two, NULL));
  OK(prose_set(runtime, PROSE_WORLD, "hero", prose_table(keys, values, 2)));
  bag[1] = prose_number(99);
  start("sentence A: { then: { var bag = appended(wbget(world, \"hero\")[\"bag\"], \"lamp\");"
        "wbset(self, \"found\", {\"newest\": last_two(bag)}); wbset(self, \"fourth\", bag[4]); } }");
  ProseFault fault;
  EXPECT(tick() == 1 && prose_fault(runtime, 0, &fault) == PROSE_OK && fault.kind == PROSE_FAULT_RANGE);
  ProseValue found = get(7, "found");
  EXPECT(found.kind == PROSE_TABLE && found.content.items.count == 1 && is(found.content.items.keys[0], "newest"));
  ProseItems newest = found.content.items.values[0].content.items;
  EXPECT(newest.count == 2 && newest.values[0].content.number == 2 && is(newest.values[1].content.text, "lamp"));
  endless = prose_list(&endless, 1);
  EXPECT(prose_set(runtime, 7, "n", endless) == PROSE_INVALID && prose_set(runtime, 7, "n", prose_list(NULL, 1)) == PROSE_INVALID);
}

static void objects_messages_and_events(void) {
  const char *script = "main";
  ProseEntry hp = {"hp", prose_number(3)};
  ProseValue hit[] = {prose_string("wall"), prose_bool(false)};
  OK(prose_define_event(runtime, "bumped"));
  OK(prose_define_prefab(runtime, "bat", &script, 1, &hp, 1));
  OK(prose_on_objects(runtime, spawn, on_remove, &removed));
  start("sentence A: { events: told(\"make\"); then: { spawn(message_value()); } }"
        "sentence B: { events: bumped(\"wall\", false); then: { wbadd(it, \"hp\", wbget(self, \"hp\")); remove(self); } }");
  OK(prose_tell(runtime, 7, NULL, "make", prose_string("bat")));
  OK(prose_tell(runtime, PROSE_EVERYONE, NULL, "make", prose_string("dragon")));
  EXPECT(tick() == 1 && get(107, "hp").content.number == 3);
  OK(prose_raise(runtime, PROSE_EVERYONE, "bat", "bumped", hit, 1, 7));
  EXPECT(tick() == 0 && removed == 0);
  OK(prose_raise(runtime, PROSE_EVERYONE, "bat", "bumped", hit, 2, 7));
  EXPECT(tick() == 0 && removed == 107 && get(7, "hp").content.number == 3);
  EXPECT(prose_remove(runtime, 107) == PROSE_NOT_FOUND && prose_remove(runtime, 7) == PROSE_OK);
}

static void faults_and_budgets(void) {
  ProseFault fault;
  ProseBudgets budgets;
  OK(prose_define_function(runtime, "misbehave", misbehave, NULL));
  OK(prose_budgets(runtime, &budgets));
  budgets.depth = 2;
  OK(prose_set_budgets(runtime, budgets));
  start("function down(n) { if (n > 1) down(n - 1); }\n"
        "sentence A: { then: { down(2); misbehave(1); } }\n"
        "sentence B: { then: { misbehave(2); } } sentence C: { then: { misbehave(3); } }\n"
        "sentence D: { then: { misbehave(4); down(1); } } sentence E: { then: { down(3); } }");
  EXPECT(tick() == 5);
  OK(prose_fault(runtime, 0, &fault));
  EXPECT(fault.kind == PROSE_FAULT_HOST && is(fault.message, "Not now") && is(fault.script, "main"));
  EXPECT(is(fault.sentence, "A") && is(fault.block, "") && fault.line == 2 && fault.object == 7 && fault.count == 1);
  EXPECT(prose_fault(runtime, 3, &fault) == PROSE_OK && fault.kind == PROSE_FAULT_STEPS);
  EXPECT(prose_fault(runtime, 4, &fault) == PROSE_OK && fault.kind == PROSE_FAULT_DEPTH);
  EXPECT(prose_fault(runtime, 5, &fault) == PROSE_NOT_FOUND);
}

static void checks_and_saves(void) {
  bool passed;
  ProseText save, name;
  ProseFault fault;
  start("if (wbget(world, \"gold\") < 1) fail(\"Poor\");");
  OK(prose_save(runtime, &save));
  OK(prose_set(runtime, PROSE_WORLD, "gold", prose_number(1)));
  EXPECT(prose_check(runtime, "main", &passed) == PROSE_OK && passed);
  EXPECT(prose_restore(runtime, save.bytes, save.length - 1) == PROSE_BAD_SAVE);
  OK(prose_restore(runtime, save.bytes, save.length));
  EXPECT(prose_check(runtime, "main", &passed) == PROSE_OK && !passed);
  EXPECT(prose_fault(runtime, 0, &fault) == PROSE_OK && fault.kind == PROSE_FAULT_FAILED && is(fault.message, "Poor"));
  EXPECT(prose_check(runtime, "other", &passed) == PROSE_NOT_FOUND && prose_script(runtime, 0, &name) == PROSE_NOT_FOUND);
}

static void mistakes_are_refused_and_the_scripts_run_on(void) {
  ProseText name;
  ProseNeed need;
  ProseValue odd = prose_number(0);
  ProseSource broken = {"main", "sentence"}, newer = {"main", "fly(Moves.Fast);"}, nameless = {NULL, ""};
  odd.kind = 99;
  start("sentence A: { then: { wbadd(self, \"n\", 1); } }");
  EXPECT(prose_load(runtime, &broken, 1) == PROSE_BAD_SCRIPT && prose_load(runtime, &newer, 1) == PROSE_MISSING);
  EXPECT(strstr(prose_error(runtime), "Moves.Fast, fly") != NULL);
  EXPECT(prose_missing(runtime, 0, &need) == PROSE_OK && need.kind == PROSE_NEED_FUNCTION && is(need.name, "fly"));
  EXPECT(prose_missing(runtime, 1, &need) == PROSE_OK && need.kind == PROSE_NEED_CONSTANT && is(need.name, "Moves.Fast"));
  EXPECT(prose_missing(runtime, 2, &need) == PROSE_NOT_FOUND);
  EXPECT(prose_load(runtime, &nameless, 1) == PROSE_INVALID && prose_load(runtime, NULL, 1) == PROSE_INVALID);
  EXPECT(prose_load_bundle(runtime, "{}", 2) == PROSE_BAD_BUNDLE && prose_load_bundle(runtime, NULL, 0) == PROSE_BAD_BUNDLE);
  EXPECT(prose_add(runtime, 7, NULL, NULL, PROSE_NOBODY) == PROSE_ID_TAKEN);
  EXPECT(prose_add(runtime, PROSE_WORLD, NULL, NULL, PROSE_NOBODY) == PROSE_INVALID);
  EXPECT(prose_set(runtime, 7, "n", odd) == PROSE_INVALID && prose_set(runtime, 7, "n", prose_number(NAN)) == PROSE_INVALID);
  EXPECT(prose_set(runtime, 7, "\xff", prose_number(0)) == PROSE_INVALID && prose_get(runtime, 7, "n", NULL) == PROSE_INVALID);
  EXPECT(prose_tell(runtime, 7, "bat", "hi", prose_number(0)) == PROSE_INVALID);
  EXPECT(prose_tick(NULL, 1, NULL) == PROSE_INVALID && prose_free(NULL) == PROSE_OK && *prose_error(NULL));
  EXPECT(tick() == 0 && get(7, "n").content.number == 1);
  EXPECT(prose_script(runtime, 0, &name) == PROSE_OK && is(name, "main"));
}

int main(void) {
  void (*tests[])(void) = {values_cross_both_ways, lists_and_tables_cross_both_ways, objects_messages_and_events,
                           faults_and_budgets, checks_and_saves, mistakes_are_refused_and_the_scripts_run_on};
  for (size_t at = 0; at < sizeof tests / sizeof *tests; at++) {
    runtime = prose_new(1);
    tests[at]();
    OK(prose_free(runtime));
  }
  return 0;
}
