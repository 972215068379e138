// Steps 64 jittered towers of four boxes, and prints how far the worst one sinks.
#include <steel_sweep/worlds.h>

#include <algorithm>
#include <iostream>

int main() try {
  namespace sim = steel_sweep::sim;

  sim::Scene scene;
  scene.keys = {{"ground", true}, {"duration", 2}};
  for (int level = 0; level < 4; ++level) {
    scene.add_body("box" + std::to_string(level),
                   {{"box", {0.05, 0.05, 0.05}}, {"position", {0, 0, 0.05 + 0.1 * level}}});
  }
  scene.add_metric("sag_mm", {{"kind", "sag"}, {"body", "box3"}});

  sim::Worlds worlds(scene, {{"worlds", 64}, {"jitter_xy", 0.001}, {"iterations", 12}});
  while (worlds.advance()) {
  }

  double worst = 0;
  for (int world = 0; world < worlds.count(); ++world) {
    if (!worlds.fault(world).empty()) throw std::runtime_error(worlds.fault(world));
    worst = std::max(worst, worlds.metric("sag_mm", world));
  }
  std::cout << "The top box sinks by up to " << worst << " mm.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
