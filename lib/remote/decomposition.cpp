#include "lib/remote/decomposition.h"

#include <fmt/core.h>

#include "lib/remote/protocol.h"

namespace steel_sweep {

std::vector<std::vector<Vector>> decompose_with_worker(const Surface& surface, Worker& worker,
                                                       const std::string& python) {
  const auto refusal = [&](const std::string& cause) {
    return RunError(fmt::format("`collide_as: decompose` needs CoACD, which cannot run: {}. {}",
                                cause, installation_advice(python)));
  };
  if (python.empty()) throw refusal("the engines are not installed");
  Message request = {{{"do", "decompose"}, {"points", surface.points.size()}}};
  for (const auto& [x, y, z] : surface.points)
    request.numbers.insert(request.numbers.end(), {x, y, z});
  for (const Triangle& triangle : surface.triangles)
    request.numbers.insert(request.numbers.end(), triangle.begin(), triangle.end());
  const std::lock_guard lock(worker.mutex);
  try {
    // Each point of the reply comes after the number of its part.
    const std::vector<double> numbers = worker.call(std::move(request)).numbers;
    std::vector<std::vector<Vector>> parts;
    for (std::size_t row = 0; row + 3 < numbers.size(); row += 4) {
      if (row == 0 || numbers[row] != numbers[row - 4]) parts.emplace_back();
      parts.back().push_back({numbers[row + 1], numbers[row + 2], numbers[row + 3]});
    }
    return parts;
  } catch (const EngineFailure& failure) {
    throw refusal(failure.what());
  }
}

}  // namespace steel_sweep
