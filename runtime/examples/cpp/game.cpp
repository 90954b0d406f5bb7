// A game loop that gives each of a project's scripts an object, and picks up each new bundle as it runs.
//
//     PROSE_TOKEN=... game SERVER PROJECT [CHANNEL] [--stand-in]

#include <prose.h>

#include <cstdlib>
#include <map>
#include <set>

#include "channel.hpp"

constexpr std::chrono::duration<double> TICK(1.0 / 60);

struct Game {
  bool stands_in = false;
  uint64_t last_id = 0;
  std::string said;
  std::set<std::string> scripts;
  // The functions that it only stands in for, and whether each has been called.
  std::map<std::string, bool> stand_ins;
};

static std::string text(ProseText text) { return {text.bytes, text.length}; }

// say(object, words) prints the words when they change.
static void say(ProseCall *call, const ProseValue *arguments, size_t count, void *data) noexcept {
  if (count != 2) return prose_call_fail(call, "say takes an object and some words.");
  const ProseContent &content = arguments[1].content;
  auto &said = *static_cast<std::string *>(data);
  char number[32];
  std::string_view words = "?";
  if (arguments[1].kind == PROSE_STRING) words = {content.text.bytes, content.text.length};
  if (arguments[1].kind == PROSE_NUMBER) words = {number, size_t(snprintf(number, sizeof number, "%g", content.number))};
  if (words != said) std::cout << "says: " << (said = words) << std::endl;
}

static void stand_in(ProseCall *, const ProseValue *, size_t, void *data) noexcept {
  auto &[name, was_called] = *static_cast<std::pair<const std::string, bool> *>(data);
  if (!std::exchange(was_called, true)) std::cout << "skips: " << name << std::endl;
}

static uint64_t spawn(ProseText, uint64_t, void *data) noexcept { return ++static_cast<Game *>(data)->last_id; }

static void define_missing(ProseRuntime *runtime, Game &game) {
  ProseNeed need;
  for (size_t at = 0; prose_missing(runtime, at, &need) == PROSE_OK; at++) {
    std::string name = text(need.name);
    if (need.kind == PROSE_NEED_EVENT) prose_define_event(runtime, name.c_str());
    else if (need.kind == PROSE_NEED_CONSTANT) prose_define_constant(runtime, name.c_str(), prose_string(name.c_str()));
    else prose_define_function(runtime, name.c_str(), stand_in, &*game.stand_ins.emplace(name, false).first);
  }
}

static void load(ProseRuntime *runtime, Game &game, const std::string &bundle) {
  ProseStatus status = prose_load_bundle(runtime, bundle.data(), bundle.size());
  if (status == PROSE_MISSING && game.stands_in) {
    define_missing(runtime, game);
    status = prose_load_bundle(runtime, bundle.data(), bundle.size());
  }
  if (status != PROSE_OK) {
    std::cout << "refused: " << prose_error(runtime) << std::endl;
    return;
  }
  // In this game, a prefab runs the script of the same name.
  ProseText script;
  for (size_t at = 0; prose_script(runtime, at, &script) == PROSE_OK; at++) {
    auto [known, is_new] = game.scripts.insert(text(script));
    if (!is_new) continue;
    const char *name = known->c_str();
    prose_define_prefab(runtime, name, &name, 1, nullptr, 0);
    prose_add(runtime, ++game.last_id, name, name, PROSE_NOBODY);
  }
  std::cout << "loaded" << std::endl;
}

int main(int count, char **arguments) {
  Game game;
  game.stands_in = std::string_view(arguments[count - 1]) == "--stand-in";
  count -= game.stands_in;
  const char *token = std::getenv("PROSE_TOKEN");
  if (count < 3 || !token) {
    std::cerr << "usage: PROSE_TOKEN=... game SERVER PROJECT [CHANNEL] [--stand-in]\n";
    return 2;
  }
  std::string project = std::string(arguments[1]) + "/api/v1/projects/" + arguments[2];
  auto channel = Channel::follow(project, count > 3 ? arguments[3] : "live", token);

  std::unique_ptr<ProseRuntime, ProseStatus (*)(ProseRuntime *)> owner(prose_new(1), prose_free);
  ProseRuntime *runtime = owner.get();
  prose_define_function(runtime, "say", say, &game.said);
  prose_on_objects(runtime, spawn, nullptr, &game);

  std::set<std::string> reported;
  for (;; std::this_thread::sleep_for(TICK)) {
    if (auto bundle = channel->take()) load(runtime, game, *bundle);
    size_t faults = 0;
    prose_tick(runtime, TICK.count(), &faults);
    for (size_t at = 0; at < faults; at++) {
      ProseFault fault;
      prose_fault(runtime, at, &fault);
      auto report = text(fault.script) + ", line " + std::to_string(fault.line) + ": " + text(fault.message);
      if (reported.insert(report).second) std::cout << "fault: " << report << std::endl;
    }
  }
}
