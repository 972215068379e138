// A quadruped's URDF, with light feet that are fixed to its calves, and a way to edit it.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace steel_sweep {

// A solid box, whose centre is `z` above the link's origin.
inline std::string box_link(const std::string& name, double mass, double x, double y, double height,
                            double z) {
  return fmt::format(
      "<link name='{0}'><inertial><mass value='{1}'/><origin xyz='0 0 {2}'/>"
      "<inertia ixx='{3}' iyy='{4}' izz='{5}' ixy='0' ixz='0' iyz='0'/></inertial>"
      "<collision><origin xyz='0 0 {2}'/><geometry><box size='{6} {7} {8}'/></geometry></collision>"
      "</link>\n",
      name, mass, z, mass * (y * y + height * height) / 12, mass * (x * x + height * height) / 12,
      mass * (x * x + y * y) / 12, x, y, height);
}

inline std::string quadruped_urdf() {
  std::string text = "<robot name='dog'>\n" + box_link("trunk", 5, 0.4, 0.1, 0.1, 0);
  for (const std::string leg : {"fl", "fr", "rl", "rr"}) {
    const auto hinge = [&](const char* name, const std::string& parent, const std::string& origin,
                           const char* axis, const char* range) {
      return fmt::format(
          "<joint name='{0}_{1}_joint' type='revolute'><axis xyz='{4}'/>"
          "<limit {5} effort='25' velocity='20'/><origin xyz='{3}'/>"
          "<parent link='{2}'/><child link='{0}_{1}'/></joint>\n",
          leg, name, parent, origin, axis, range);
    };
    const std::string corner =
        fmt::format("{} {} 0", leg[0] == 'f' ? 0.17 : -0.17, leg[1] == 'l' ? 0.12 : -0.12);
    text += hinge("hip", "trunk", corner, "1 0 0", "lower='-0.8' upper='0.8'") +
            box_link(leg + "_hip", 0.5, 0.05, 0.05, 0.05, 0) +
            hinge("thigh", leg + "_hip", "0 0 0", "0 1 0", "lower='-1' upper='1'") +
            box_link(leg + "_thigh", 0.9, 0.03, 0.03, 0.12, -0.1) +
            hinge("calf", leg + "_thigh", "0 0 -0.2", "0 1 0", "lower='-1.5' upper='0.5'") +
            box_link(leg + "_calf", 0.2, 0.02, 0.02, 0.14, -0.1) +
            fmt::format(
                "<joint name='{0}_ankle' type='fixed'><origin xyz='0 0 -0.2'/>"
                "<parent link='{0}_calf'/><child link='{0}_foot'/></joint>\n"
                "<link name='{0}_foot'><inertial><mass value='0.005'/>"
                "<inertia ixx='2e-5' iyy='2e-5' izz='2e-5' ixy='0' ixz='0' iyz='0'/></inertial>"
                "<collision><geometry><sphere radius='0.02'/></geometry></collision></link>\n",
                leg);
  }
  return text + "</robot>\n";
}

// Replaces the first `from` that follows `after`.
inline std::string edited(std::string text, const std::string& after, const std::string& from,
                          const std::string& to) {
  const std::size_t place = text.find(from, text.find(after));
  if (place == std::string::npos) throw std::logic_error("there is no " + from + " to edit");
  return text.replace(place, from.size(), to);
}

}  // namespace steel_sweep
