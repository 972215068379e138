// The joints and contact forces in replay.json, against statics.
#include <openssl/evp.h>

#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class ReplaySeries : public Program {
 protected:
  // Returns the last frame of the last subject of the first run.
  std::vector<float> last_frame(const std::string& scene, const char* key, std::size_t count) {
    EXPECT_EQ(run({write("s.yaml", scene), "--out=o"}).code, 0);
    const std::string text =
        Json::parse(file("o/replay.json")).at("variants").at(0).at(key).at("data");
    std::vector<float> numbers(text.size());
    const int bytes = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(numbers.data()),
                                      reinterpret_cast<const unsigned char*>(text.data()),
                                      static_cast<int>(text.size()));
    numbers.resize(static_cast<std::size_t>(bytes) / sizeof(float));
    return {numbers.end() - static_cast<std::ptrdiff_t>(count), numbers.end()};
  }
};

TEST_F(ReplaySeries, ASlideCarriesItsWeight) {
  const std::vector<float> joint = last_frame(
      "{gravity: [0, 0, -10], bodies: [{sphere: 0.1, mass: 2, joint: {type: prismatic, axis: z, "
      "ke: 1000, kd: 90, target: 0.1}}]}",
      "joints", 3);
  EXPECT_NEAR(joint[0], 0.1 - 20.0 / 1000, 1e-4);
  EXPECT_FLOAT_EQ(joint[1], 0.1F);
  EXPECT_NEAR(joint[2], 20, 0.05);
}

// Friction of 0.1 · 20 N slows the box by 1 m/s². Only a scene with a joint records this.
TEST_F(ReplaySeries, ASlidingBoxHasItsWeightItsFrictionAndItsSpeed) {
  const std::vector<float> contact = last_frame(
      "{set: {duration: 1}, scene: {gravity: [0, 0, -10], ground: true, material: {mu: 0.1}, "
      "bodies: "
      "[{box: [0.1, 0.1, 0.02], mass: 2, position: [0, 0, 0.02], velocity: [3, 0, 0]}, "
      "{sphere: 0.1, joint: {type: revolute, axis: z, parent_anchor: [0, 0, 1]}}]}}",
      "body_contacts", 7);
  // The point is one of the box's corners, as of the step's start.
  EXPECT_NEAR(std::abs(contact[0] - 2.49F), 0.1, 0.005);
  EXPECT_NEAR(contact[3], -2, 0.02);
  EXPECT_NEAR(contact[5], 20, 0.1);
  EXPECT_NEAR(contact[6], 2, 0.02);
}

}  // namespace
}  // namespace steel_sweep
