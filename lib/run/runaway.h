// Notices bodies that are faster, or have more energy, than anything in the scene explains.
#pragma once

#include <string>
#include <vector>

#include "lib/model/frame.h"
#include "lib/plan/plan.h"
#include "lib/run/supplied_energy.h"

namespace steel_sweep {

class RunawayWatch {
 public:
  explicit RunawayWatch(const Run& run);

  // Takes the frames in order, the start first. Says what is wrong, or nothing.
  std::string observe(const Frame& frame);

 private:
  struct Account {
    double start_energy = 0;  // J
    double top_speed = 0;     // m/s, so far
  };

  void open_accounts(const Frame& start);
  std::string observe_bodies(const Frame& frame);
  std::string observe_cloth(const Frame& frame);

  const Run* run_;
  double speed_limit_;   // m/s
  double energy_limit_;  // J/kg
  SuppliedEnergy supplied_;
  double explained_ = 0;    // J, that the start may add to the scene as a whole
  double top_kinetic_ = 0;  // J, so far
  bool is_pushed_ = false;  // A moving kinematic body has come within reach of another.
  double time_before_ = 0;  // s
  std::vector<Account> accounts_;
  std::optional<double> cloth_start_energy_;  // J/kg
};

}  // namespace steel_sweep
