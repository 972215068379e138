#include "lib/study/diff/changes.h"

#include <fmt/core.h>

namespace steel_sweep {
namespace {

std::string value_in_words(double value, const std::string& unit) {
  if (std::abs(value) == kNoLimit || std::abs(value) == kNoBound || std::isinf(value))
    return "none";
  return format_rounded(value, 5) + (unit.empty() ? "" : " " + unit);
}

std::string bounds_in_words(const Bounds& bounds, const std::string& unit) {
  if (bounds == Bounds()) return "none";
  return fmt::format("[{}, {}]{}", value_in_words(bounds.lower, ""),
                     value_in_words(bounds.upper, ""), unit.empty() ? "" : " " + unit);
}

}  // namespace

const Names& change_kind_names() {
  static const Names names = {"structure", "masses", "inertias", "frames", "axes",
                              "limits",    "gains",  "dynamics", "shapes", "contacts",
                              "couplings", "start",  "world",    "dropped"};
  return names;
}

const std::string& name_of(ChangeKind kind) {
  return change_kind_names().at(static_cast<std::size_t>(kind));
}

double share_of_change(double before, double after) {
  if (before == after) return 0;
  return std::isinf(before) ? kInfinity : std::abs(after - before) / std::abs(before);
}

std::string describe_ratio(double before, double after) {
  const double ratio = after / before;
  if (!(ratio > 0) || std::isinf(ratio)) return "";
  if (ratio >= 2 || ratio <= 0.5) return "×" + format_rounded(ratio, 3);
  return (ratio >= 1 ? "+" : "") + format_rounded(100 * (ratio - 1), 2) + "%";
}

std::string describe_length(double metres) { return format_rounded(1e3 * metres, 3) + " mm"; }

std::string describe_angle(double radians) {
  return format_rounded(radians * 180 / portable::kPi, 3) + "°";
}

void ChangeWriter::add(ChangeKind kind, std::string words, double share) const {
  if (share != 0) changes_->push_back({kind, {subject_}, std::move(words), share, place_});
}

void ChangeWriter::number(ChangeKind kind, const std::string& what, double before, double after,
                          const std::string& unit) const {
  constexpr double kZero = 1e-8;  // What exporters write for 0.
  if (before == after || std::max(std::abs(before), std::abs(after)) < kZero) return;
  const std::string from = value_in_words(before, unit);
  const std::string to = value_in_words(after, unit);
  const bool has_size = from != "none" && to != "none";
  const std::string ratio = has_size ? describe_ratio(before, after) : "";
  add(kind,
      fmt::format("{} goes from {} to {}{}", what, from, to,
                  ratio.empty() ? "" : " (" + ratio + ")"),
      has_size ? share_of_change(before, after) : kInfinity);
}

void ChangeWriter::bounds(ChangeKind kind, const std::string& what, const Bounds& before,
                          const Bounds& after, const std::string& unit, double widest) const {
  if (before == after) return;
  const bool is_closed = before.lower > -kNoBound && before.upper < kNoBound;
  const double range = is_closed ? before.upper - before.lower
                                 : std::min({std::abs(before.lower), std::abs(before.upper), 1.0});
  const double moved =
      std::max(std::abs(after.lower - before.lower), std::abs(after.upper - before.upper));
  add(kind,
      fmt::format("{} goes from {} to {}", what, bounds_in_words(before, unit),
                  bounds_in_words(after, unit)),
      moved > kNoLimit ? kInfinity : moved / std::min(range, widest));
}

void ChangeWriter::text(ChangeKind kind, const std::string& what, const std::string& before,
                        const std::string& after) const {
  if (before != after) add(kind, fmt::format("{} goes from {} to {}", what, before, after));
}

}  // namespace steel_sweep
