// The changes that `diff` finds, and their words.
#pragma once

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/fields.h"

namespace steel_sweep {

enum class ChangeKind {
  kStructure,
  kMasses,
  kInertias,
  kFrames,
  kAxes,
  kLimits,
  kGains,
  kDynamics,
  kShapes,
  kContacts,
  kCouplings,
  kStart,
  kWorld,
  kDropped
};

const Names& change_kind_names();  // In the order of ChangeKind.
const std::string& name_of(ChangeKind kind);

struct ModelChange {
  ChangeKind kind;
  Names subjects;  // The links or joints that have this very change.
  std::string words;
  // The size of the change, as a share of what changed. Infinite if it has no size, as when a joint
  // is removed.
  double share = kInfinity;
  SourceLocation place = {};  // Of the first subject, in the new model.
  bool is_of_format = false;  // The formats themselves differ so, whatever the robot.
  bool fails = false;
};

inline void blame_format(ModelChange& change, const std::string& reason) {
  change.words += ", since " + reason;
  change.is_of_format = true;
}

// Returns |after - before| as a share of `before`.
double share_of_change(double before, double after);

// "+4.5%", or for a large change "×10". Empty if there is no such figure.
std::string describe_ratio(double before, double after);

std::string describe_length(double metres);
std::string describe_angle(double radians);

// Adds the changes of one link, joint or other subject to a list.
class ChangeWriter {
 public:
  ChangeWriter(std::vector<ModelChange>& changes, std::string subject, SourceLocation place)
      : changes_(&changes), subject_(std::move(subject)), place_(std::move(place)) {}

  // A share of 0 adds nothing.
  void add(ChangeKind kind, std::string words, double share = kInfinity) const;
  void number(ChangeKind kind, const std::string& what, double before, double after,
              const std::string& unit = "") const;
  // A bound's change is measured against the range, or against `widest` if that is less.
  void bounds(ChangeKind kind, const std::string& what, const Bounds& before, const Bounds& after,
              const std::string& unit = "", double widest = kInfinity) const;
  void text(ChangeKind kind, const std::string& what, const std::string& before,
            const std::string& after) const;

  template <class Fields, class Owner>
  void fields(ChangeKind kind, const Fields& table, const Owner& before, const Owner& after) const {
    for (const auto& field : table)
      number(kind, as_code(field.name), before.*field.member, after.*field.member, field.unit);
  }

  static std::string as_code(const std::string& key) { return "`" + key + "`"; }

 private:
  std::vector<ModelChange>* changes_;
  std::string subject_;
  SourceLocation place_;
};

}  // namespace steel_sweep
