// Files that a release stored open in every later one, and damaged or newer ones are refused.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class StoredFiles : public Program {
 protected:
  void take(const std::filesystem::path& release) {
    std::filesystem::remove_all(path("old"));
    std::filesystem::copy(release, path("old"));
  }
  void SetUp() override { take(source_path("tests/data/released/0.1.0")); }

  void edit(const std::string& name, const std::string& from, const std::string& to) {
    std::string text = contents_of(source_path("tests/data/released/0.1.0/" + name));
    ASSERT_TRUE(has(text, from));
    write("old/" + name, text.replace(text.find(from), from.size(), to));
  }

  void expect_refusal(const Names& words, const std::string& cause) {
    const Exit exit = run(words);
    EXPECT_EQ(exit.code, 2) << join(words, " ");
    EXPECT_TRUE(has(exit.err, cause));
  }
};

TEST_F(StoredFiles, OfEveryReleaseOpen) {
  for (const auto& release :
       std::filesystem::directory_iterator(source_path("tests/data/released"))) {
    take(release.path());
    for (const Names& words :
         std::vector<Names>{{"old/sweep.yaml", "--out", "new"},
                            {"compare", "old", "new", "--abs-tol", "0.05"},
                            {"old/tuned.yaml"},
                            {"view", "old", "-o", "a.html", "--no-open"},
                            {"view", "old/replay.json", "-o", "b.html", "--no-open"},
                            {"export", "old", "--run", "iterations=2"},
                            {"old/sweep.yaml", "--out", "old", "--resume"}})
      EXPECT_EQ(run(words).code, 0) << join(words, " ") << file("stdout") << file("stderr");
  }
}

TEST_F(StoredFiles, OfANewerVersionAreRefused) {
  edit("results.json", R"("format": 1)", R"("format": 99)");
  edit("replay.json", R"("format":1)", R"("format":99)");
  edit("journal.jsonl", R"("format":1)", R"("format":99)");
  expect_refusal({"compare", "old", "old"}, "newer");
  expect_refusal({"export", "old"}, "newer");
  expect_refusal({"view", "old/results.json", "--no-open"}, "newer");
  expect_refusal({"view", "old/replay.json", "--no-open"}, "newer");
  expect_refusal({"old/sweep.yaml", "--out", "old", "--resume"}, "newer");
  edit("scene.yaml", "format: 1", "format: 99\nnovelty: 1");
  expect_refusal({"old/sweep.yaml"}, "newer");
  edit("sweep.yaml", "format: 1", "format: 99\nnovelty: 1");
  expect_refusal({"old/sweep.yaml"}, "newer");
}

TEST_F(StoredFiles, ThatAParserWouldMisreadAreRefused) {
  const std::string key = R"("format": 1)";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("format": 1, "format": 1)", "twice"},
           {key + R"(, "x": NaN)", "not valid JSON"},
           {key + R"(, "x": 1e999)", "not valid JSON"},
           {R"("format": 1.5)", "no version"},
           {R"("format": "1")", "no version"},
           {R"("form": 1)", "missing"},
           {key + "} junk", "not valid JSON"},
           {key + std::string(1, '\0'), "NUL"},
           {key + R"(, "x": )" + std::string(100'000, '['), "nested"}}) {
    edit("results.json", key, text);
    expect_refusal({"compare", "old", "old"}, cause);
  }
  write("old/results.json", std::string("\xFF\xFE{\0", 4));
  expect_refusal({"compare", "old", "old"}, "UTF-16");
}

TEST_F(StoredFiles, ReadAlikeInAnyLocaleAndWithAccents) {
  write("größe é.yaml",
        "\xEF\xBB\xBFscene: old/scene.yaml\r\nset: {iterations: 1_0, cfm: 1e-3, substeps: 010, "
        "contact_warmstart: True}\r\n");
  write("plain.yaml",
        "scene: old/scene.yaml\nset: {iterations: 10, cfm: 0.001, substeps: 10, contact_warmstart: "
        "true}\n");
  ASSERT_EQ(finish(start({"localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"}, "stdout",
                         "/usr/bin/env"))
                .code,
            0);
  const Exit german = finish(start({"LOCPATH=" + path(""), "LC_ALL=de_DE.UTF-8",
                                    STEEL_SWEEP_PROGRAM, "größe é.yaml", "--format", "csv"},
                                   "stdout", "/usr/bin/env"));
  ASSERT_EQ(german.code, 0) << german.err;
  EXPECT_EQ(german.out, run({"plain.yaml", "--format", "csv"}).out);
}

}  // namespace
}  // namespace steel_sweep
