// Checks that a replay, ours or Steel's, is complete and consistent.
#include <fmt/core.h>

#include <algorithm>

#include "lib/io/files/stored_json.h"
#include "lib/report/json/json.h"
#include "lib/report/page/page_data.h"

namespace steel_sweep {
namespace {

constexpr const char* kRecordAgain = "the file is damaged; record it again";

class VariantCheck {
 public:
  VariantCheck(const JsonTree& variant, std::size_t index, const JsonTree& meshes,
               SourceLocation place)
      : variant_(variant),
        meshes_(meshes),
        place_(std::move(place)),
        name_(fmt::format("variant {}", index)) {
    if (!variant.is_object()) fail("it is not an object");
    if (!member(variant, "label").is_string()) fail("`label` is not text");
    name_ += fmt::format(" (`{}`)", variant["label"].get<std::string>());
  }

  void run(const JsonTree& default_fps) const {
    const JsonTree fps = variant_.value("fps", default_fps);
    if (!fps.is_number() || !(fps >= 1e-6)) fail("`fps` is not a number above 0");
    const double bodies = whole(member(variant_, "bodies"), "`bodies`", 0, kernels::kMaxShapes);
    const double frames = whole(member(variant_, "frames"), "`frames`", 1, 2e9);
    expect_floats(member(variant_, "poses"), "`poses`", 7 * bodies * frames,
                  fmt::format("{} frames of {} bodies", frames, bodies));
    if (!member(variant_, "shapes").is_array()) fail("`shapes` is not a list");
    for (const JsonTree& shape : variant_["shapes"]) check_shape(shape, bodies);
    if (has("metric")) check_samples(frames);
    if (has("awake")) {
      expect_length(variant_["awake"], "`awake`", frames, "frames");
      for (const JsonTree& flags : variant_["awake"])
        expect_length(flags, "a frame of `awake`", bodies, "bodies");
    }
    if (has("particles")) check_particles(variant_["particles"], frames);
    if (has("contacts")) check_contacts(variant_["contacts"], frames);
    if (has("joints")) check_series(variant_["joints"], "joints", 3 * frames);
    if (has("body_contacts"))
      check_series(variant_["body_contacts"], "bodies in contact", 7 * frames);
  }

 private:
  [[noreturn]] void fail(const std::string& fault) const {
    throw InputError(place_, name_ + ": " + fault, kRecordAgain);
  }

  bool has(const char* key) const { return variant_.contains(key) && !variant_[key].is_null(); }

  const JsonTree& member(const JsonTree& object, const char* key) const {
    if (!object.is_object() || !object.contains(key)) fail(fmt::format("`{}` is missing", key));
    return object[key];
  }

  double whole(const JsonTree& value, const char* what, double least, double most) const {
    const double number = value.is_number() ? value.get<double>() : kMissing;
    if (!(number >= least && number <= most) || number != std::floor(number))
      fail(fmt::format("{} is {}, not a whole number from {} to {}", what,
                       dump(value, -1).substr(0, 30), least, most));
    return number;
  }

  void expect_length(const JsonTree& list, const char* what, double length, const char* of) const {
    if (!list.is_array()) fail(fmt::format("{} is not a list", what));
    if (static_cast<double>(list.size()) != length)
      fail(fmt::format("{} has {} entries, for {} {}", what, list.size(), length, of));
  }

  void expect_numbers(const JsonTree& list, const char* what) const {
    if (!list.is_array() ||
        !std::all_of(list.begin(), list.end(), std::mem_fn(&JsonTree::is_number)))
      fail(fmt::format("{} is not a list of numbers", what));
  }

  void expect_floats(const JsonTree& value, const char* what, double count,
                     const std::string& needers) const {
    if (!value.is_string()) fail(fmt::format("{} is not text", what));
    const auto& text = value.get_ref<const std::string&>();
    const std::size_t length = text.find_last_not_of('=') + 1;
    const auto is_digit = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '+' || letter == '/';
    };
    const std::size_t bytes = length * 3 / 4;
    if (!std::ranges::all_of(std::string_view(text).substr(0, length), is_digit))
      fail(fmt::format("{} is not base64", what));
    if (static_cast<double>(bytes) != 4 * count)
      fail(fmt::format("{} holds {} bytes, but {} need {}", what, bytes, needers, 4 * count));
    if (text.size() != (bytes + 2) / 3 * 4) fail(fmt::format("{} is not padded base64", what));
  }

  void check_triangles(const JsonTree& indices, const char* what, double points) const {
    if (!indices.is_array() || indices.size() % 3 != 0)
      fail(fmt::format("{} is not three indices a triangle", what));
    for (const JsonTree& index : indices) whole(index, "a triangle's index", 0, points - 1);
  }

  void check_shape(const JsonTree& shape, double bodies) const {
    whole(member(shape, "b"), "a shape's body `b`", -1, bodies - 1);
    const double type = whole(member(shape, "t"), "a shape's type `t`", 1, 10);
    if (type == 2) fail("no shape has the type 2");
    for (const auto& [key, length] : {std::pair("s", 3), std::pair("x", 7)}) {
      const std::string what = fmt::format("a shape's `{}`", key);
      expect_numbers(member(shape, key), what.c_str());
      expect_length(shape[key], what.c_str(), length, "numbers");
    }
    if (type != 8 && type != 10) return;
    const double last = static_cast<double>(meshes_.size()) - 1;
    check_mesh(shape.contains("m") ? meshes_.at(static_cast<std::size_t>(
                                         whole(shape["m"], "a shape's mesh `m`", 0, last)))
                                   : shape);
  }

  void check_mesh(const JsonTree& shape) const {
    expect_numbers(member(shape, "v"), "a mesh's `v`");
    if (shape["v"].size() % 3 != 0) fail("a mesh's `v` is not three numbers a point");
    check_triangles(member(shape, "i"), "a mesh's `i`", static_cast<double>(shape["v"].size()) / 3);
  }

  void check_samples(double frames) const {
    if (variant_["metric"] == JsonTree::array()) return;
    expect_length(variant_["metric"], "`metric`", frames, "frames");
    const auto is_sample = [](const JsonTree& value) {
      return value.is_number() || value.is_null();
    };
    for (const JsonTree& frame : variant_["metric"]) {
      if (!(frame.is_object() || frame.is_null()) ||
          !std::all_of(frame.begin(), frame.end(), is_sample))
        fail("a frame of `metric` is not names and their numbers");
    }
  }

  void check_particles(const JsonTree& particles, double frames) const {
    const double count = whole(member(particles, "count"), "the particles' `count`", 1, 1e8);
    expect_floats(member(particles, "frames"), "the particles' `frames`", 3 * count * frames,
                  fmt::format("{} frames of {} particles", frames, count));
    if (!particles.value("tris", JsonTree()).is_null())
      check_triangles(particles["tris"], "`tris`", count);
  }

  void check_contacts(const JsonTree& contacts, double frames) const {
    expect_length(member(contacts, "counts"), "the contacts' `counts`", frames, "frames");
    double total = 0;
    for (const JsonTree& count : contacts["counts"])
      total += whole(count, "a count of contacts", 0, 1e9);
    expect_floats(member(contacts, "data"), "the contacts' `data`", 6 * total,
                  fmt::format("{} contacts", total));
  }

  void check_series(const JsonTree& series, const char* subjects, double numbers_each) const {
    const JsonTree& list = member(series, "list");
    if (!list.is_array()) fail(fmt::format("the `list` of {} is not a list", subjects));
    for (const JsonTree& subject : list) {
      if (!member(subject, "name").is_string()) fail("a `name` is not text");
    }
    expect_floats(member(series, "data"), "`data`", static_cast<double>(list.size()) * numbers_each,
                  fmt::format("{} {}", list.size(), subjects));
  }

  const JsonTree& variant_;
  const JsonTree& meshes_;
  SourceLocation place_;
  std::string name_;
};

}  // namespace

void check_replay(const JsonTree& replay, const SourceLocation& place) {
  if (!replay.is_object() || !replay.contains("variants"))
    throw InputError(place, "it has no `variants` and no `runs`",
                     "name a results folder, its results.json, or a replay");
  if (replay.contains("format")) check_format(replay, kReplayFormat, place);
  const JsonTree& variants = replay["variants"];
  if (!variants.is_array() || variants.empty())
    throw InputError(place, "`variants` lists no run", kRecordAgain);
  const JsonTree none = JsonTree::array();
  const JsonTree& meshes = replay.contains("meshes") ? replay["meshes"] : none;
  for (std::size_t index = 0; index < variants.size(); ++index)
    VariantCheck(variants[index], index, meshes, place).run(replay.value("fps", JsonTree()));
  const JsonTree timing = replay.value("timing", JsonTree());
  if (!timing.is_null()) check_cost_rows(timing.at("rows"), place);
}

void check_cost_rows(const JsonTree& rows, const SourceLocation& place) {
  const auto is_sound = [](const JsonTree& row) {
    return row.is_object() && row.value("label", JsonTree()).is_string() &&
           row.value("worlds", JsonTree()).is_number();
  };
  if (!rows.is_array() || !std::all_of(rows.begin(), rows.end(), is_sound))
    throw InputError(place, "a row of its cost table lacks its `label` or `worlds`", kRecordAgain);
}

}  // namespace steel_sweep
