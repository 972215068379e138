#include "lib/io/scene/scene.h"

#include <fmt/core.h>
#include <fnmatch.h>

namespace steel_sweep {

bool matches(const std::string& name, const std::string& pattern) {
  return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
         (name.starts_with('/') && matches(name.substr(name.rfind('/') + 1), pattern));
}

bool matches(const SceneBody& body, const std::string& own_name, const std::string& pattern) {
  const auto fits = [&](const std::string& name) { return matches(name, pattern); };
  const std::string& group = own_name.empty() ? body.group : own_name;
  if (fits(name_on(body, own_name)) || fits(group)) return true;
  return body.last_of_group && pattern.ends_with(".last") && fits(group + ".last");
}

bool matches(const SceneBody& body, const std::string& pattern) {
  return matches(body, "", pattern);
}

std::string name_on(const SceneBody& body, const std::string& own_name) {
  return own_name.empty() ? body.name : own_name + body.name.substr(body.group.size());
}

std::string joint_name(const SceneBody& body) {
  return name_on(body, body.joint ? body.joint->own_name : "");
}

bool matches_axis(const SceneBody& body, const SceneAxis& axis, const std::string& pattern) {
  return body.joint && (matches(body, body.joint->own_name, pattern) ||
                        (!axis.own_name.empty() && matches(body, axis.own_name, pattern)));
}

void expect_joint_name(const Scene& scene, const std::string& pattern,
                       const SourceLocation& place) {
  Names known;
  for (const SceneBody& body : scene.bodies) {
    if (!body.joint) continue;
    if (matches(body, body.joint->own_name, pattern)) return;
    if (!body.joint->own_name.empty()) known.push_back(joint_name(body));
    for (const SceneAxis& axis : body.joint->axes) {
      if (matches_axis(body, axis, pattern)) return;
      if (!axis.own_name.empty()) known.push_back(name_on(body, axis.own_name));
    }
  }
  if (!known.empty())
    throw InputError(place, fmt::format("no joint is called `{}`", pattern),
                     suggest(pattern, known));
  select_bodies(scene, pattern, place);
}

std::vector<std::size_t> select_bodies(const Scene& scene, const std::string& pattern,
                                       const SourceLocation& place) {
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
