// Files as people type and save them: the right value, or a message that names the cause.
#include <random>

#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/io/yaml/yaml.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

constexpr const char* kOneBall = "scene: {bodies: [{name: ball, sphere: 1}]}\n";

std::string parsed(const std::string& bytes) {
  try {
    return to_text(parse_yaml("f.yaml", bytes));
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit & 0xFFU);
    bytes += static_cast<char>(big_endian ? unit & 0xFFU : unit >> 8U);
  }
  return bytes;
}

TEST(Yaml, EncodingsAndLineEndsGiveTheSameTree) {
  const std::string expected = "{a: é😀, b: [1, 2]}";
  for (const std::string& bytes :
       Names{"a: é😀\nb: [1, 2]\n", "\uFEFFa: é😀\r\nb: [1, 2]\r\n", "a: é😀\rb: [1, 2]",
             "---\na: 'é😀'\nb:\n- 1\n- \"2\"\n---\n", utf16(u"\uFEFFa: é😀\r\nb: [1, 2]", false),
             utf16(u"\uFEFFa: é😀\nb: [1, 2]", true), utf16(u"a: é😀\nb: [1, 2]", false)}) {
    EXPECT_EQ(parsed(bytes), expected);
  }
}

TEST(Yaml, AliasesAndMergeKeysAreExpanded) {
  EXPECT_EQ(parsed("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}\nc: {<<: [{p: 7}, *x]}\nd: *x"),
            "{a: {p: 1, q: 2}, b: {q: 3, p: 1}, c: {p: 7, q: 2}, d: {p: 1, q: 2}}");
}

TEST(Yaml, WhatWouldBeMisreadIsRefusedWithItsLocation) {
  std::string bomb = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int level = 1; level < 12; ++level) {
    const std::string name = "a" + std::to_string(level);
    bomb.append(name).append(": &").append(name).append(" [").append(
        join(Names(8, "*a" + std::to_string(level - 1)), ", ")) += "]\n";
  }
  const std::vector<Names> cases = {
      {"a: 1\nb: 2\na: 3\n", "f.yaml:3:1", "here and on line 1"},
      {"a: \"open\nb: 2\n", "f.yaml:1:4", "not closed"},
      {"  a: 1\nb: 2\n", "f.yaml:2:1", "second YAML document"},
      {"a: 1\n---\nb: 2\n", "f.yaml:3:1", "second YAML document"},
      {"{a: 1},", "f.yaml:1:7", "stray comma"},
      {",", "f.yaml:1:1", "stray comma"},
      {"a: &x [*x]", "f.yaml:1:8", "cannot contain itself"},
      {bomb, "f.yaml:", "--max-values"},
      {std::string(600, '[') + std::string(600, ']'), "f.yaml:1:", "nested"},
      {"a:\n\tb: 1\n", "f.yaml:2:1", "tab"},
      {"a: caf\xE9\n", "f.yaml:1:7", "UTF-8"},
      {std::string("ab: 1\0", 6), "f.yaml:1:6", "NUL"},
      {"a:\u00A01\n", "f.yaml:1:1", "no-break space"},
      {"a:\u00A01\nb: 2\n", "f.yaml:", "no-break space"},
      {"```yaml\na: 1\n```\n", "f.yaml:1:1", "Markdown"},
      {"a: !!str 5\n", "f.yaml:1:4", "tag"},
      {"é: [1, 2\n", "f.yaml:", "is closed"}};
  for (const Names& entry : cases) {
    EXPECT_TRUE(has(parsed(entry[0]), entry[1]));
    EXPECT_TRUE(has(parsed(entry[0]), entry[2]));
  }
}

TEST(Yaml, WrittenTextReadsBackAsAKeyAndAsAValue) {
  Names letters = {"\u0085", "\u00A0", "\u00E9", "\u2028", "\u2029", "\uFEFF", "\U0001F600"};
  for (int code = 1; code < 128; ++code) letters.emplace_back(1, static_cast<char>(code));
  for (const std::string& letter : letters) {
    for (const std::string& text : {letter, letter + "a", "a" + letter, "a" + letter + "b"}) {
      const Node map = map_node({{text, text_node(text)}});
      for (const std::string& yaml : {yaml_block(map), yaml_flow(map)}) {
        ASSERT_FALSE(has(parsed(yaml), "f.yaml:")) << yaml;
        const Node read = parse_yaml("f.yaml", yaml).items.at(0);
        EXPECT_EQ(read.key, text) << yaml;
        EXPECT_EQ(read.text, text) << yaml;
      }
    }
  }
}

TEST(Urdf, ANameThatIsNotUtf8IsRefusedAtItsLine) {
  const TemporaryFolder folder;
  const std::string file =
      folder.write("r.urdf", "<robot name='r'>\n<link name='caf\xE9'/></robot>");
  EXPECT_TRUE(has(error_of("import: {file: " + file + "}"), "r.urdf:2:16"));
}

TEST(Expressions, ReadAsInMathematics) {
  Scope scope;
  scope.set("i", 3);
  const std::vector<std::pair<std::string, double>> cases = {{"1e-6", 1e-6},
                                                             {"1E3", 1000},
                                                             {"1_000", 1000},
                                                             {"010", 10},
                                                             {"08", 8},
                                                             {"+.5", 0.5},
                                                             {"5.", 5},
                                                             {"1/240", 1.0 / 240},
                                                             {"1_000 * 2", 2000},
                                                             {"60 * deg", portable::kPi / 3},
                                                             {"2*mm", 0.002},
                                                             {"1-2-3", -4},
                                                             {"2+3*4", 14},
                                                             {"2*-i", -6},
                                                             {"-2^2", -4},
                                                             {"2^3^2", 512},
                                                             {"2**-1", 0.5},
                                                             {"1e-3-1", -0.999},
                                                             {"-1 % 3", 2},
                                                             {"i == 3 ? 1 : 2", 1},
                                                             {"i != 3 ? 1 : i <= 2 ? 2 : 4", 4},
                                                             {"i > 2 && i < 4 || 0", 1},
                                                             {"max(1, i, 2) + min(4, 5)", 7},
                                                             {"clamp(i, 0, 2)", 2},
                                                             {"hypot(i, 4)", 5},
                                                             {"log10(1000)", 3}};
  for (const auto& [text, expected] : cases)
    EXPECT_DOUBLE_EQ(evaluate(text, scope, {}), expected) << text;
}

std::string random_expression(std::mt19937& generator, int depth) {
  const auto pick = [&](const Names& choices) { return choices[generator() % choices.size()]; };
  if (depth == 0) return pick({"a", "b", "0", "2", "0.3", "pi"});
  std::string text =
      pick({"#", "-(#)", "+(#)", "(# ? # : #)", "(# ? # : # ? # : #)", "min(#)", "min(#, #, #)",
            "max(#, #)", "clamp(#, #, #)", "atan2(#, #)", "hypot(#, #)", "log(#)", "sin(#)",
            "sign(#)", "(#) @ (#)", "(#) @ a @ -b"});
  for (std::size_t hole = 0; (hole = text.find_first_of("#@", hole)) != std::string::npos;) {
    text.replace(hole, 1,
                 text[hole] == '#'
                     ? random_expression(generator, depth - 1)
                     : pick({"+", "-", "*", "/", "%", "^", "<", ">=", "==", "&&", "||"}));
  }
  return text;
}

TEST(Expressions, CompiledExpressionsMatchMuParser) {
  std::mt19937 generator(1);
  Scope scope;
  scope.set("a", 1.7);
  scope.set("b", -0.4);
  for (int trial = 0; trial < 500; ++trial) {
    const std::string text = random_expression(generator, trial % 4);
    const auto code = compile_expression(text, {}, [](const std::string& name) {
      return formula::Instruction{formula::Action::kVariable, name == "a" ? 0 : 1};
    });
    std::vector<double> stack(code.size());
    const double value =
        formula::run(code, stack, [](int variable) { return variable == 0 ? 1.7 : -0.4; });
    const double expected = evaluate(text, scope, {});
    EXPECT_TRUE(value == expected || (std::isnan(value) && std::isnan(expected))) << text;
  }
}

TEST(Expressions, PortableFunctionsAgreeWithTheCLibrary) {
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 generator(seed);
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(generator);
    };
    const double x = between(-1, 1) * std::pow(10, between(-6, 2.5));
    const double y = between(-1, 1);
    const std::vector<std::pair<double, double>> pairs = {
        {portable::sin(x), std::sin(x)},
        {portable::cos(x), std::cos(x)},
        {portable::tan(x), std::tan(x)},
        {portable::atan(x), std::atan(x)},
        {portable::atan2(x, y), std::atan2(x, y)},
        {portable::asin(y), std::asin(y)},
        {portable::acos(y), std::acos(y)},
        {portable::exp(x), std::exp(x)},
        {portable::log(x * x), std::log(x * x)},
        {portable::pow(std::abs(x), y), std::pow(std::abs(x), y)}};
    for (const auto& [actual, expected] : pairs)
      ASSERT_NEAR(actual, expected, 4e-15 * std::abs(expected)) << "seed " << seed;
  }
}

TEST(Errors, AMisspeltSettingGetsItsLocationAndASuggestion) {
  const std::string message = error_of(std::string(kOneBall) + "set:\n  iteratons: 4\n");
  EXPECT_TRUE(has(message,
                  "test.yaml:3:3: error: there is no setting `iteratons`\n"
                  "      iteratons: 4\n      ^\n  did you mean `iterations`?"));
}

TEST(Errors, BadValuesNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"set: {cfm: .nan}", "not a finite number"},
      {"set: {cfm: inf}", "not a finite number"},
      {"set: {cfm: 1e999}", "not a finite number"},
      {"set: {cfm: 1e-999}", "not a finite number"},
      {"set: {cfm: 1/0}", "not a finite number"},
      {"set: {cfm: 0x10}", "cannot read"},
      {"set: {cfm: }", "found nothing"},
      {"set: {cfm: [1, 2]}", "found a list"},
      {"set: {cfm: 0,5}", "decimals with a point"},
      {"set:\n  cfm: 0,5", "decimals with a point"},
      {"set: {cfm:0.5}", "space after the colon"},
      {"set: {cfm: max(1, 2)}", "quote an expression"},
      {"set: {cfm: sine(1)}", "did you mean `sin`?"},

      {"set: {dt: 5 ms}", "cannot read"},
      {"set: {iterations: 2.5}", "whole number"},
      {"set: {iterations: -1}", "from 0 to"},
      {"set: {contact_regularization: -1}", "from 0 to"},
      {"set: {nesterov_momentum: 1}", "true or false"},
      {"set: {contact_order: shufled}", "did you mean `shuffled`?"},
      {"set: {dt: 0.01, substeps: 4}", "same thing"},
      {"set: {duration: 0.001}", "0 steps"},
      {"set: {solver: stel}", "did you mean `steel`?"},
      {"set: {impratio: 10}", "option of mujoco_lanes, newton.mujoco, mujoco"},
      {"set: {rigid_contact_relaxation: 1}", "option of xpbd, newton.xpbd"},
      {"set: {mu: 1}", "did you mean `material.mu`?"},
      {"set: {material: {mu: 1}}", "settings are flat"},
      {"set: {params.x: 1}", "no `params.x`"},
      {"set: {bodies.bal.mu: 1}", "did you mean `ball`?"},
      {"set: {bodies.ball.densty: 1}", "did you mean `density`?"},
      {"set: {ground.mu: 1}", "no ground"},
      {"set: {friction_mode: bisection}", "use `solver: newton.steel`"},
      {"set: {articulated_contact_response: propagation}", "use `solver: newton.steel`"},
      {"set: {parallel_tree: true}", "option of newton.steel"},
      {"grid: {cfm: []}", "is empty"},
      {"grid: {cfm: [1 2, 3]}", "cannot read"},
      {"grid: {cfm: [1,, 3]}", "found nothing"},
      {"grid: {cfm: {from: 0, to: 1}}", "`count` is missing"},
      {"grid: {cfm: {from: 0, to: 1, step: -1}}", "does not reach"},
      {"grid: {cfm: {from: 0, to: 1, count: 3, scale: log}}", "above 0"},
      {"grid: {'cfm, dt': [[1]]}", "list of 2"},
      {"grid: {cfm: {from: 0, to: 1, count: 9999}, dt: {from: 1, to: 2, count: 999}}",
       "--max-runs"},
      {"exclude: {iterations: 12}", "leaves no run"},
      {"exclude: {iteratons: 12}", "did you mean `iterations`?"},
      {"limits: {sag: {max: 1}}", "no metric `sag`"},
      {"limits: {sag: }", "no `min` or `max`"},
      {"limits: {sag: {min: 2, max: 1}}", "no run could pass"},
      {"metrics: {m: {kind: sag}}\nlimits: {m: {min: 2 * mm}}", "leave out `mm`"},
      {"duration: 3", "put it under `set`"},
      {"exclude: iterations = 4", "compare with `==`"},
      {"limit: {}", "did you mean `limits`?"},
      {"gate: some", "all, any, none"},
      {"cost: {worlds: [0]}", "from 1 to"},
      {"variants: []", "is empty"},
      {"metrics: {m: {kind: sagg}}", "did you mean `sag`?"},
      {"metrics: {m: {kind: sag, n: 2}}", "no key `n`"},
      {"metrics: {m: {kind: sag, unit: deg}}", "mm, m"},
      {"metrics: {m: {kind: sag, body: box}}", "no body is called"},
      {"metrics: {m: {kind: sag, from: 2, to: 1}}", "ends before"},
      {"metrics: {m: {kind: expression, value: zz + 1}}", "`zz` is not the name"}};
  for (const auto& [text, cause] : cases) {
    const std::string message = error_of(kOneBall + text);
    EXPECT_TRUE(has(message, cause));
    EXPECT_TRUE(
        has(message, text.find('\n') == std::string::npos ? "test.yaml:2:" : "test.yaml:3:"));
  }
}

TEST(Errors, BadScenesNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "empty"},
      {"set: {}", "`scene` is missing"},
      {"scene: nowhere.yaml", "cannot read"},
      {"scene: .", "is a folder"},
      {"bodies: [{name: a}]", "no shape"},
      {"bodies: [{sphere: -1}]", "`sphere` is -1"},
      {"bodies: [{box: [1, 1]}]", "takes 3 numbers"},
      {"bodies: [{sphere: 1, box: [1, 1, 1]}]", "both given"},
      {"bodies: [{sphere: 1, mass: 1, density: 1}]", "both given"},
      {"bodies: [{sphere: 1, density: 0}]", "mass of 0 kg"},
      {"bodies: [{sphere: 1, inertia: [1, 1, 1, 2, 0, 0]}]", "inertia that cannot"},
      {"bodies: [{sphere: 1, quat: [0, 0, 0, 0]}]", "zero length"},
      {"bodies: [{sphere: 1, postion: 1}]", "`position`?"},
      {"bodies: [{sphere: 1, type: static}]", "no body that can move"},
      {"bodies: [{sphere: 1, type: static, velocity: [1, 0, 0]}]", "static, yet"},
      {"bodies: [{name: a, sphere: 1}, {name: a, repeat: {i: 2}, sphere: 1}]", "already names"},
      {"bodies: [{sphere: 1, repeat: {i: 9999, j: 9999}}]", "--max-bodies"},
      {"bodies: [{sphere: 1, joint: {}}]", "`type` is missing"},
      {"bodies: [{capsule: [1]}]", "takes 2 numbers"},
      {"params: {a: b, b: 1}\nbodies: [{sphere: 1}]", "`b` is not the name"},
      {"params: {pi: 3}\nbodies: [{sphere: 1}]", "already has a meaning"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_TRUE(has(error_of(text), cause));
    EXPECT_TRUE(has(error_of(text), "test.yaml:1:"));
  }
}

TEST(Errors, SteelsRejectedCombinationsAreRejected) {
  const std::vector<Names> cases = {
      {"contact_warmstart=true", "contact_friction_position_iterations=0"},
      {"enable_sleeping=true", "contact_warmstart=true"},
      {"enable_sleeping=true", "velocity_iterations=1"},
      {"nesterov_momentum=true", "row_schedule=phased"},
      {"nesterov_momentum=true", "solve_mode=colored"},
      {"solve_mode=colored"},
      {"contact_compliance=true", "friction_anchor_beta=0.2"},
      {"contact_compliance=true", "iterations=0"},
      {"friction_mode=coulomb_newton", "contact_regularization=1"},
      {"enable_joint_friction=true", "enable_bilateral_preelimination=true"}};
  for (const Names& settings : cases) {
    const std::string message = error_of(kOneBall, settings);
    EXPECT_TRUE(has(message, "rejects"));
    for (const std::string& setting : settings)
      EXPECT_TRUE(has(message, setting.substr(0, setting.find('='))));
  }
  EXPECT_EQ(error_of(kOneBall, {"contact_warmstart=true", "solve_mode=serial", "relaxation=-7"}),
            "no error");
}

TEST(Errors, AllErrorsInAFileAreReportedTogetherAndOnce) {
  const std::string error = error_of(R"(
scene:
  duraton: 1
  material: {mu: -1}
  bodies:
    - {name: a, box: [1, 1], position: [0, 0, z]}
    - {name: b, sphere: 1, colour: red, wieght: 2}
  metrics: {m: {kind: sagg}}
set: {iteratons: 3, cfm: soft}
grid: {substeps: [1, 2, 2.5, 4]}
gate: some
limts: {}
)");
  for (const char* part :
       {"`duraton`", "`mu` is -1", "`box` takes", "`z`", "`colour`", "`wieght`", "`sagg`",
        "`iteratons`", "`soft`", "`substeps` is 2.5", "`some`", "`limts`"}) {
    EXPECT_TRUE(has(error, part));
    EXPECT_EQ(error.find(part), error.rfind(part)) << error;
  }
  const std::string twice = error_of("a: 1\na: 2\nb: 1\nb: 2");
  EXPECT_TRUE(has(twice, "`a` is given twice") && has(twice, "`b` is given twice")) << twice;
}

// However a file is damaged, reading it gives a plan or an InputError.
TEST(Errors, DamagedFilesNeverCrash) {
  const std::string scene = contents_of(source_path("tests/data/jumble.yaml"));
  const std::string sweep =
      std::string(kOneBall) +
      "grid: {cfm: {from: 1, to: 2, count: 2}, 'dt, seed': [[1, 2]]}\n"
      "exclude: [cfm > 1, {seed: [3]}]\nvariants: [{label: a, set: {bodies.*.mu: 1}}]\n";
  const std::string alphabet = "{}[],:-*&?!|>'\"#\n \t.0e9a\xC3";
  int refused = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 generator(seed);
    std::string text = seed % 2 == 0 ? scene : sweep;
    for (int edit = 0; edit < 2; ++edit) {
      const std::size_t place = generator() % text.size();
      const std::size_t removed = generator() % 3;
      text.replace(place, removed, 1, alphabet[generator() % alphabet.size()]);
    }
    std::string message;
    ASSERT_NO_THROW(message = error_of(text)) << "seed " << seed;
    refused += message.find("test.yaml:") != std::string::npos ? 1 : 0;
  }
  EXPECT_GT(refused, 400);
}

}  // namespace
}  // namespace steel_sweep
