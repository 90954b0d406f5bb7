// A game loop with one object, which runs all of a project's scripts and picks up each new bundle as it runs.
//
//     PROSE_TOKEN=... game SERVER PROJECT [CHANNEL]

#include <prose.h>

#include <cstdlib>
#include <set>
#include <vector>

#include "channel.hpp"

constexpr uint64_t HERO = 1;
constexpr std::chrono::duration<double> TICK(1.0 / 60);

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

static void load(ProseRuntime *runtime, const std::string &bundle) {
  if (prose_load_bundle(runtime, bundle.data(), bundle.size()) != PROSE_OK) {
    std::cout << "refused: " << prose_error(runtime) << std::endl;
    return;
  }
  std::vector<std::string> names;
  for (ProseText name; prose_script(runtime, names.size(), &name) == PROSE_OK;) names.push_back(text(name));
  std::vector<const char *> scripts;
  for (const auto &name : names) scripts.push_back(name.c_str());
  prose_set_scripts(runtime, HERO, scripts.data(), scripts.size());
  std::cout << "loaded" << std::endl;
}

int main(int count, char **arguments) {
  const char *token = std::getenv("PROSE_TOKEN");
  if (count < 3 || !token) {
    std::cerr << "usage: PROSE_TOKEN=... game SERVER PROJECT [CHANNEL]\n";
    return 2;
  }
  std::string project = std::string(arguments[1]) + "/api/v1/projects/" + arguments[2], said;
  auto channel = Channel::follow(project, count > 3 ? arguments[3] : "live", token);

  std::unique_ptr<ProseRuntime, ProseStatus (*)(ProseRuntime *)> owner(prose_new(1), prose_free);
  ProseRuntime *runtime = owner.get();
  prose_define_function(runtime, "say", say, &said);
  prose_add(runtime, HERO, nullptr, "hero", PROSE_NOBODY);

  std::set<std::string> reported;
  for (;; std::this_thread::sleep_for(TICK)) {
    if (auto bundle = channel->take()) load(runtime, *bundle);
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
