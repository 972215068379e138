#include "lib/study/sweep/compile_variant.h"

#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"
#include "lib/io/scene/read_metrics.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {
namespace {

const Node* address_of(const std::optional<Node>& node) { return node ? &*node : nullptr; }

void add_randomization(const std::vector<Node>& entries, Randomization random,
                       CompiledScene& compiled) {
  ErrorList errors;
  for (const Node& entry : entries) {
    errors.attempt(
        [&] { random.distributions.push_back(read_distribution(entry, random.scene.params)); });
    compiled.data_fingerprint += entry.key + to_text(entry);
  }
  errors.raise();
  // A push that is zero as written may not be once it is drawn.
  const std::shared_ptr<const Randomization> trial = with_extremes(random, compiled);
  for (const auto& extreme : trial->extremes)
    compiled.model.takes_wrenches = compiled.model.takes_wrenches || extreme->model.takes_wrenches;
  compiled.random = with_extremes(std::move(random), compiled);
}

}  // namespace

std::vector<const Node*> metric_blocks(const Sweep& sweep, const Layer& variant) {
  return {variant.scene->root.find("metrics"), address_of(sweep.top.metrics),
          address_of(variant.metrics)};
}

CompiledScene compile_variant(const Sweep& sweep, const Layer& variant,
                              const Assignments& overrides, double angular_damping) {
  const Node& root = variant.scene->root;
  const std::vector<Node> randomized = randomized_in(sweep, variant);
  Scene scene = read_scene(root, overrides, angular_damping);
  Randomization random = {{}, randomized.empty() ? Scene() : scene, {}, {}, angular_damping};
  CompiledScene compiled = {variant.scene->name,
                            variant.scene->fingerprint,
                            compile_scene(std::move(scene)),
                            {},
                            {variant.scene, &root}};
  const std::vector<const Node*> blocks = metric_blocks(sweep, variant);
  compiled.metrics = read_metrics(blocks, compiled.model);
  for (const Node* block : {blocks[1], blocks[2]})
    compiled.metrics_fingerprint += block != nullptr ? to_text(*block) : "";
  if (const std::optional<ControllerSpec>& controller = compiled.model.scene.controller) {
    for (const std::string& file : controller->argument_files)
      compiled.data_fingerprint += sha256_hex(read_file(file, root.find("controller")->place));
  }
  if (randomized.empty()) return compiled;
  for (const Node* node : overrides) random.overrides.push_back(*node);
  for (const Node* block : blocks) {
    if (block != nullptr) random.metric_blocks.push_back(*block);
  }
  add_randomization(randomized, std::move(random), compiled);
  return compiled;
}

}  // namespace steel_sweep
