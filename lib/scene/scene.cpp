#include "lib/scene/scene.h"

#include <fmt/core.h>
#include <fnmatch.h>

namespace steel_sweep {

bool matches(const SceneBody& body, const std::string& pattern) {
  const auto fits = [&](const std::string& name) {
    return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  if (fits(body.name) || fits(body.group)) return true;
  return body.last_of_group && pattern.ends_with(".last") && fits(body.group + ".last");
}

std::vector<std::size_t> select_bodies(const Scene& scene, const std::string& pattern,
                                       const Place& place) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
    if (matches(scene.bodies[index], pattern)) indices.push_back(index);
  }
  if (!indices.empty()) return indices;
  Names known;
  for (const SceneBody& body : scene.bodies) {
    if (!body.last_of_group) continue;
    known.push_back(body.group);
    if (body.name != body.group) known.insert(known.end(), {body.group + ".last", body.name});
  }
  throw InputError(place, fmt::format("no body is called `{}`", pattern), suggest(pattern, known));
}

}  // namespace steel_sweep
