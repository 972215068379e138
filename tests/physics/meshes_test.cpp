// What a mesh collides as, and that it then behaves as the solid that it shows.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "lib/report/json/json.h"
#include "lib/sim/contact_query.h"
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

// The corners of a box, as an OBJ's lines: its bottom and then its top, counter-clockwise.
std::string corners_of(const Vector& low, const Vector& high) {
  std::string text;
  for (const double z : {low.z, high.z})
    text += fmt::format("v {0} {1} {4}\nv {2} {1} {4}\nv {2} {3} {4}\nv {0} {3} {4}\n", low.x,
                        low.y, high.x, high.y, z);
  return text;
}

constexpr const char* kFloorAndWalls =
    "f -5 -6 -7 -8\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";

std::string open_box(const Vector& low, const Vector& high) {
  return corners_of(low, high) + kFloorAndWalls;
}
std::string closed_box(const Vector& low, const Vector& high) {
  return open_box(low, high) + "f -4 -3 -2 -1\n";
}

// 0.4 m wide and 0.3 m high, with walls of 0.01 m. Its inside is wound the wrong way.
std::string bin_obj() {
  return open_box({-0.2, -0.2, 0}, {0.2, 0.2, 0.3}) +
         open_box({-0.19, -0.19, 0.01}, {0.19, 0.19, 0.3}) +
         "f 5 6 14 13\nf 6 7 15 14\nf 7 8 16 15\nf 8 5 13 16\n";
}

class Meshes : public Program {
 protected:
  std::string obj(const std::string& text) { return write(fmt::format("{}.obj", ++files_), text); }
  static const Mesh& mesh_in(const Plan& plan, std::size_t run = 0) {
    return *plan.runs.at(run).model().shapes.back().mesh;
  }
  Plan alone(const std::string& text, const Names& overrides = {}) {
    return plan_of(fmt::format("bodies: [{{mesh: {}}}]", obj(text)), overrides);
  }

 private:
  int files_ = 0;
};

TEST_F(Meshes, ABallLandsInABinOfEveryKind) {
  const std::string closed = obj(bin_obj());
  const std::string open = obj(open_box({-0.2, -0.2, 0.01}, {0.2, 0.2, 0.3}));
  const std::string urdf =
      write("bin.urdf", "<robot name='r'><link name='bin'><collision><geometry><mesh filename='" +
                            closed + "'/></geometry></collision></link></robot>");
  const auto bin = [](const std::string& type, const std::string& file) {
    return fmt::format("bodies:\n- {{type: {}, mesh: {}}}\n", type, file);
  };
  for (const std::string& start :
       {bin("static", closed), bin("dynamic", closed), bin("kinematic", closed),
        bin("kinematic", open), "import: [" + urdf + "]\nbodies:\n"}) {
    const Outcome outcome =
        run_text(start +
                     "- {name: ball, sphere: 0.02, position: [0, 0, 0.4]}\nground: true\n"
                     "metrics: {z: {kind: height, body: ball}}",
                 {"solver=steel,soft_step,xpbd"});
    for (std::size_t run = 0; run < 3; ++run) {
      EXPECT_TRUE(outcome.passed(run)) << start << outcome.message(run);
      EXPECT_NEAR(outcome.figure("z", run), 0.03, 1e-3) << start << run;
    }
  }
}

TEST_F(Meshes, HaveTheirOwnMassWhateverTheyCollideAs) {
  const double outer = 0.4 * 0.4 * 0.3 * 1000;
  const double inner = 0.38 * 0.38 * 0.29 * 1000;
  const Plan plan = alone(bin_obj(), {"collide_as=auto,hull,parts,sdf", "sdf_resolution=16"});
  for (const steel_sweep::Run& run : plan.runs) {
    const ModelBody& body = run.model().bodies[0];
    EXPECT_NEAR(body.mass, outer - inner, 1e-4);
    EXPECT_NEAR(body.centre.z, (outer * 0.15 - inner * 0.155) / (outer - inner), 1e-6);
    EXPECT_NEAR(body.inertia[2].z, (outer * 0.4 * 0.4 - inner * 0.38 * 0.38) / 6, 1e-5);
  }
  EXPECT_EQ(mesh_in(plan, 0).deviation, 0);
  // It is 0.19 m from the middle of the lid to the rim, and the samples are about 0.03 m apart.
  EXPECT_NEAR(mesh_in(plan, 1).deviation, 0.175, 0.015);
}

TEST_F(Meshes, TakeTheSimplestFormThatIsTrue) {
  const std::string cube = closed_box({0, 0, 0}, {0.1, 0.1, 0.1});
  EXPECT_EQ(mesh_in(alone(cube)).form, CollideAs::kHull);
  EXPECT_EQ(mesh_in(alone(open_box({0, 0, 0}, {0.1, 0.1, 0.1}))).form, CollideAs::kTriangles);
  EXPECT_EQ(
      mesh_in(alone(cube + closed_box({0.02, 0.02, 0.2}, {0.08, 0.08, 0.3}))).group_ends.size(),
      2U);
  // These two objects share four corners.
  const Plan touching = alone("o a\n" + cube + "o b\n" + closed_box({0, 0, 0.1}, {0.1, 0.1, 0.3}));
  EXPECT_EQ(mesh_in(touching).form, CollideAs::kParts);
  EXPECT_EQ(mesh_in(touching).group_ends.size(), 2U);
  EXPECT_NEAR(touching.runs[0].model().bodies[0].mass, 3, 1e-5);
}

TEST_F(Meshes, PinholesAndMirrorsLeaveThemClosed) {
  // A fan round a hole of 0.02 mm takes the place of the box's lid.
  const std::string pierced = open_box({0, 0, 0}, {0.1, 0.1, 0.1}) +
                              "v .05 .05 .07\nv .05002 .05 .07\nv .05 .05002 .07\n"
                              "f 5 6 10 9\nf 6 7 10\nf 7 11 10\nf 7 8 11\nf 8 5 9 11\n";
  for (const char* scale : {"1", "[-1, 1, 1]"}) {
    const Plan plan =
        plan_of(fmt::format("bodies: [{{mesh: {{file: {}, scale: {}}}}}]", obj(pierced), scale));
    EXPECT_EQ(mesh_in(plan).form, CollideAs::kTriangles);
    EXPECT_EQ(mesh_in(plan).header().is_closed, 1);
    EXPECT_NEAR(plan.runs[0].model().bodies[0].mass, 0.9, 1e-3);
  }
  EXPECT_TRUE(has(findings_of(fmt::format("bodies: [{{name: cup, hull: {}}}]", obj(pierced))),
                  "hollow-mesh cup"));
}

// Each of these has its own kind of contact: equal corners, crossed ridges, and no inside.
TEST_F(Meshes, RestOnEachOther) {
  const std::string plank = obj(closed_box({-0.2, -0.04, 0}, {0.2, 0.04, 0.05}));
  const std::string tray = obj(open_box({-0.3, -0.3, 0}, {0.3, 0.3, 0.05}));
  const std::string cup = obj(open_box({-0.1, -0.1, 0}, {0.1, 0.1, 0.05}));
  for (const auto& [below, above, yaw, rest] : {std::tuple(plank, plank, 0.0, 0.05),
                                                {plank, plank, 1.3, 0.05},
                                                {tray, plank, 0.2, 0},
                                                {plank, tray, 0.2, 0.05},
                                                {tray, cup, 0.2, 0.0014}}) {
    const Outcome outcome = run_text(fmt::format(R"(
material: {{collide_as: triangles}}
ground: true
bodies: [{{mesh: {}}}, {{name: top, mesh: {}, position: [0, 0, {} + 0.003], rpy: [0, 0, {}]}}]
metrics: {{z: {{kind: height, body: top}}, drift: {{kind: drift}}, spin: {{kind: residual_spin}}}})",
                                                 below, above, rest, yaw));
    SCOPED_TRACE(fmt::format("{} on {} at {}", above, below, yaw));
    ASSERT_TRUE(outcome.passed()) << outcome.message();
    EXPECT_NEAR(outcome.figure("z"), rest, 3e-4);
    EXPECT_LT(outcome.figure("drift"), 1);
    EXPECT_LT(outcome.figure("spin"), 0.01);
  }
}

TEST_F(Meshes, OneThatPassesThroughSomethingHasDiverged) {
  const std::string bin = obj(bin_obj());
  for (const std::string& floor :
       Names{"box: [1, 1, 0.005]", "mesh: {file: " + bin + ", scale: 5}"}) {
    const Outcome outcome = run_text(fmt::format(R"(
duration: 0.1
material: {{gap: 0}}
bodies:
  - {{name: floor, type: static, {}}}
  - {{mesh: {}, position: [0, 0, 0.3], velocity: [0, 0, -200]}})",
                                                 floor, bin));
    EXPECT_EQ(outcome.status(), Status::kDiverged) << floor;
    EXPECT_TRUE(has(outcome.message(), "floor"));
  }
}

// A ring of radius 0.02 m about z, of wire that is 3 mm thick.
std::string ring_obj() {
  constexpr int kRound = 24;
  constexpr int kAcross = 8;
  std::string text;
  for (int index = 0; index < kRound * kAcross; ++index) {
    const int station = index / kAcross;
    const Vector point =
        rotation_about({0, 0, 1}, 2 * portable::kPi * station / kRound) *
        (Vector{0.02, 0, 0} +
         rotation_about({0, 1, 0}, 2 * portable::kPi * index / kAcross) * Vector{0.0015, 0, 0});
    text += fmt::format("v {:.7f} {:.7f} {:.7f}\n", point.x, point.y, point.z);
  }
  const auto corner = [](int i, int j) { return i % kRound * kAcross + j % kAcross + 1; };
  for (int index = 0; index < kRound * kAcross; ++index) {
    const auto [i, j] = std::div(index, kAcross);
    text += fmt::format("f {} {} {} {}\n", corner(i, j), corner(i + 1, j), corner(i + 1, j + 1),
                        corner(i, j + 1));
  }
  return text;
}

TEST_F(Meshes, LinkedRingsHoldOrElseHaveDiverged) {
  const Outcome outcome = run_text(
      fmt::format(R"(
params: {{load: 0.01, speed: 0}}
duration: 0.5
bodies:
  - {{type: static, mesh: &ring {}, rpy: [pi / 2, 0, 0]}}
  - {{mesh: *ring, rpy: [0, pi / 2, 0], position: [0, 0, -0.0368], mass: 0.001}}
  - {{name: last, mesh: *ring, rpy: [pi / 2, 0, 0], position: [0, 0, -0.0736], mass: load, velocity: [0, 0, -speed]}}
metrics: {{z: {{kind: height, body: last}}}})",
                  obj(ring_obj())),
      {"params.load=0.001,0.05,1", "params.speed=0,3", "material.gap=0,0.1", "solver=steel,xpbd"});
  int held = 0;
  for (std::size_t run = 0; run < outcome.plan.runs.size(); ++run) {
    if (!outcome.passed(run)) continue;
    ++held;
    EXPECT_NEAR(outcome.figure("z", run), -0.06, 0.025) << outcome.plan.runs[run].label;
  }
  EXPECT_GE(held, 2);
  EXPECT_LT(held, 20);
}

TEST_F(Meshes, ADeepOverlapIsMeasuredAndPutRight) {
  const std::string bar = obj(closed_box({-0.2, -0.01, -0.01}, {0.2, 0.01, 0.01}));
  const Outcome outcome = run_text(fmt::format(R"(
duration: 0.5
material: {{collide_as: triangles}}
bodies: [{{type: static, mesh: {0}}}, {{mesh: {0}, position: [0, 0, 0.012], rpy: [0, 0, pi / 2]}}]
metrics: {{sunk: {{kind: penetration}}, z: {{kind: height}}}})",
                                               bar));
  ASSERT_TRUE(outcome.passed()) << outcome.message();
  EXPECT_NEAR(outcome.figure("sunk"), 8, 0.1);
  EXPECT_NEAR(outcome.figure("z"), 0.02, 1e-4);
}

TEST_F(Meshes, WhatFallsInsideAnotherStaysInside) {
  const std::string room = obj(closed_box({-1, -1, 0}, {1, 1, 1}));
  const Outcome in_room =
      run_text(fmt::format("bodies: [{{type: static, mesh: {}}}, {{mesh: {}, position: [0, 0, "
                           "0.02]}}]\nmetrics: {{z: {{kind: height}}}}",
                           room, obj(ring_obj())),
               {"duration=0.5"});
  ASSERT_TRUE(in_room.passed()) << in_room.message();
  EXPECT_NEAR(in_room.figure("z"), 0.0015, 1e-4);
  // The two fall together, until the ground stops the bin at once.
  const Outcome in_bin = run_text(fmt::format(R"(
duration: 1
ground: true
bodies: [{{mesh: {{file: {}, scale: 0.2}}, position: [0, 0, 1]}}, {{name: ring, mesh: {}, position: [0, 0, 1.009]}}]
metrics: {{z: {{kind: height, body: ring}}}})",
                                              obj(bin_obj()), obj(ring_obj())));
  ASSERT_TRUE(in_bin.passed()) << in_bin.message();
  EXPECT_NEAR(in_bin.figure("z"), 0.0035, 1e-4);
}

TEST_F(Meshes, UntidyFilesWeighWhatCleanOnesDo) {
  const std::string cube = closed_box({0, 0, 0}, {0.1, 0.1, 0.1});
  const auto inward = [](const Vector& low, const Vector& high) {
    return closed_box({high.x, low.y, low.z}, {low.x, high.y, high.z});
  };
  for (const auto& [text, mass] : std::vector<std::pair<std::string, double>>{
           {cube + cube, 1},
           {cube + inward({0, 0, 0}, {0.1, 0.1, 0.1}), 1},
           {cube + inward({0.1, 0.1, 0}, {0.2, 0.2, 0.1}), 2},
           {cube + inward({0.01, 0.01, 0.01}, {0.09, 0.09, 0.09}), 1 - 0.512},
           {cube + "v 0 0 0.2\nf 5 6 9\n", 1.005}})
    EXPECT_NEAR(alone(text).runs[0].model().bodies[0].mass, mass, 1e-4) << text;
}

TEST_F(Meshes, AFieldTooCoarseForItsWallsIsAnError) {
  const std::string scene = "bodies: [{name: bin, mesh: " + obj(bin_obj()) + "}]";
  EXPECT_TRUE(has(findings_of(scene, {"collide_as=sdf", "sdf_resolution=16"}), "coarse-sdf bin"));
  EXPECT_EQ(findings_of(scene, {"collide_as=sdf", "sdf_resolution=64"}), "");
}

TEST_F(Meshes, TheManipulationTasksSucceedAndFailAsHulls) {
  if (kIsSanitized) GTEST_SKIP() << "too slow under the sanitizers";
  expect_all_pass("sweeps/manipulation.yaml", 4);
  const Outcome hulls = run_file("sweeps/manipulation.yaml", {"collide_as=hull"});
  for (std::size_t run = 0; run < 4; ++run) EXPECT_FALSE(hulls.passed(run)) << run;
}

TEST_F(Meshes, ABodyOfManyShapesKeepsFewContactsAndStillRests) {
  Names tiles;
  for (int tile = 0; tile < 36; ++tile)
    tiles.push_back(fmt::format("{{box: [0.01, 0.01, 0.01], position: [{}, {}, 0]}}",
                                0.02 * (tile % 6), 0.02 * std::floor(tile / 6.0)));
  const Outcome outcome = run_text(fmt::format(R"(
duration: 1
ground: true
bodies: [{{repeat: {{i: 2}}, position: [0.005 * i, 0, 0.011 + 0.021 * i], shapes: [{}]}}]
metrics: {{rows: {{kind: rows}}, sunk: {{kind: penetration, from: 0.5}}, spin: {{kind: residual_spin}}}})",
                                               join(tiles, ", ")));
  ASSERT_TRUE(outcome.passed()) << outcome.message();
  EXPECT_LE(outcome.figure("rows"), 2 * 3 * kernels::kMaxReducedPoints);
  EXPECT_LT(outcome.figure("sunk"), 0.2);
  EXPECT_LT(outcome.figure("spin"), 0.01);
}

TEST_F(Meshes, AreHeldOnceHoweverManyRunsUseThem) {
  const std::string scene = source_path("scenes/manipulation/nut.yaml");
  const Plan plan = plan_of("scene: " + scene, {"material.mu=0.1,0.2"});
  EXPECT_EQ(&mesh_in(plan, 0), &mesh_in(plan, 1));
  ASSERT_EQ(
      run({scene, "--set", "material.mu=0.1,0.2,0.3", "--set", "duration=0.02", "--out", "o"}).code,
      0);
  const Json replay = Json::parse(file("o/replay.json"));
  EXPECT_EQ(replay.at("variants").size(), 3U);
  EXPECT_EQ(replay.at("meshes").size(), 2U);
  EXPECT_EQ(replay["variants"][2]["shapes"][1].at("m"), 1);
  EXPECT_EQ(run({"view", "o/replay.json", "--no-open"}).code, 0);
}

TEST_F(Meshes, ADamagedCacheEntryIsMadeAgain) {
  const std::string scene = write("s.yaml", "bodies: [{mesh: {file: " + obj(bin_obj()) +
                                                ", collide_as: sdf, sdf_resolution: 96}}]");
  const auto check = [&] {
    return finish(start({"XDG_CACHE_HOME=" + path("cache"), STEEL_SWEEP_PROGRAM, "check", scene,
                         "--format", "json"},
                        "stdout", "/usr/bin/env"))
        .out;
  };
  const std::string first = check();
  EXPECT_EQ(Json::parse(first).at("meshes").at(0).at("collide_as"), "sdf");
  EXPECT_EQ(check(), first);
  const std::filesystem::path entry =
      *std::filesystem::directory_iterator(path("cache/steel-sweep/meshes"));
  const std::uintmax_t size = file_size(entry);
  resize_file(entry, size / 2);
  EXPECT_EQ(check(), first);
  EXPECT_EQ(file_size(entry), size);
}

TEST_F(Meshes, WhatCannotBeDoneIsRefusedWithItsRemedy) {
  const std::string tray = "bodies: [{mesh: " + obj(open_box({0, 0, 0}, {1, 1, 1})) + "}]";
  EXPECT_TRUE(has(error_of(tray, {"collide_as=sdf"}), "is open"));
  EXPECT_TRUE(has(error_of(tray, {"collide_as=hul"}), "hull"));
  EXPECT_TRUE(has(error_of(tray, {"sdf_resolution=50"}), "multiple of 8"));
  EXPECT_TRUE(has(error_of("bodies: [{sphere: 1}]", {"collide_as=hydroelastic"}), "newton.steel"));
  const Exit large = run({write("s.yaml", tray), "--max-triangles", "4"});
  EXPECT_EQ(large.code, 2);
  EXPECT_TRUE(has(large.err, "--max-triangles"));
}

}  // namespace
}  // namespace steel_sweep
