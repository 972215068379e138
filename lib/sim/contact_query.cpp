#include "lib/sim/contact_query.h"

#include "lib/sim/pack.h"

namespace steel_sweep {
namespace {

// A one-world pack with the default solver, used only for collision detection.
class Probe {
 public:
  explicit Probe(const Model& model)
      : start_{std::make_shared<const WorldConfig>(default_config(unowned(model))),
               {start_states(model, {}, 0)}},
        args_(*start_.config, PackArgs::kListsContacts),
        pack_(kernels::kScalarBackend, args_.args(), {&start_, 1}) {}

  Lane lane() { return pack_.lane(0); }

  // With `follows_joints`, forward kinematics places the links. Otherwise they keep their poses.
  std::vector<StartContact> collide(bool follows_joints) {
    kernels::KernelArgs args = args_.args();
    args.keeps_link_poses = !follows_joints;
    pack_.advance(args, workspace_, 0);
    return read_start_contacts(lane());
  }

 private:
  WorldStart start_;
  PackArgs args_;
  Pack pack_;
  Workspace workspace_;
};

}  // namespace

std::vector<StartContact> list_start_contacts(const Model& model) {
  return Probe(model).collide(true);
}

ContactFinder make_contact_finder(const Model& model, double gap) {
  const auto probe = std::make_shared<Probe>(model);
  write_gaps(probe->lane(), model.shapes.size(), gap);
  return [probe](const States& states) {
    write_states(probe->lane(), states);
    return probe->collide(false);
  };
}

Frame first_frame(const WorldStart& start) {
  Frame frame;
  read_world(started_pack(PackArgs(*start.config).args(), start).lane(0), *start.config, frame);
  return frame;
}

}  // namespace steel_sweep
