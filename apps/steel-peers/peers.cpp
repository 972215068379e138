#include "apps/steel-peers/peers.h"

#include <algorithm>

namespace steel_sweep {
namespace {

class PeerBatch : public Batch {
 public:
  PeerBatch(const Peer& peer, std::span<const WorldStart> starts)
      : dt_(starts[0].config->options.dt) {
    for (const WorldStart& start : starts) worlds_.push_back(peer.make_world(start));
  }

  // A world takes all its steps at once, so that it stays in cache.
  void advance(int last_step) override {
    for (const std::unique_ptr<PeerWorld>& world : worlds_) {
      for (int step = step_; step < last_step; ++step) world->step();
    }
    step_ = last_step;
  }

  void read(std::size_t world, Frame& frame) override {
    frame.step = step_;
    frame.time = step_ * dt_;
    frame.has_forces = false;
    frame.states.clear();
    worlds_[world]->read(frame.states);
  }

  // The peers are only timed, so their worlds cannot be controlled, reset or changed.
  void set_controls(std::span<const Control> /*controls*/) override { refuse_change(); }
  void reset(std::size_t /*world*/, const State& /*state*/) override { refuse_change(); }
  void set_parameters(std::size_t /*world*/, std::shared_ptr<const Model> /*model*/) override {
    refuse_change();
  }

  std::size_t memory_bytes() const override { return 0; }  // Not measured.

 private:
  static void refuse_change() { throw RunError("a peer's worlds cannot be changed"); }

  double dt_;
  int step_ = 0;
  std::vector<std::unique_ptr<PeerWorld>> worlds_;
};

class PeerEngine : public Engine {
 public:
  explicit PeerEngine(std::unique_ptr<Engine> rest) : rest_(std::move(rest)) {}

  std::string batch_key(const WorldConfig& config) const override {
    return peer_of(config) != nullptr ? config.solver->name : rest_->batch_key(config);
  }
  std::size_t batch_size(const WorldConfig& config) const override {
    return peer_of(config) != nullptr ? 1 : rest_->batch_size(config);
  }
  // Batches run one at a time, because Bullet counts its calls in unguarded globals.
  int concurrent_batches(int /*threads*/) const override { return 1; }

  std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                    int threads) const override {
    const Peer* peer = peer_of(*worlds[0].config);
    if (peer == nullptr) return rest_->make_batch(worlds, threads);
    return std::make_unique<PeerBatch>(*peer, worlds);
  }

  std::string device() const override { return rest_->device(); }
  std::string instruction_set() const override { return rest_->instruction_set(); }

 private:
  const Peer* peer_of(const WorldConfig& config) const {
    const auto found = std::ranges::find(peers_, config.solver->name, &Peer::name);
    return found == peers_.end() ? nullptr : &*found;
  }

  std::vector<Peer> peers_ = {jolt_peer(), bullet_peer()};
  std::unique_ptr<Engine> rest_;
};

}  // namespace

Run run_for(const Peer& peer, Run run, int iterations, int position_steps) {
  run.solver = std::make_shared<const Solver>(Solver{peer.name, "", {}, {}});
  run.label = peer.name;
  // Jolt's velocity and position step counts are stored in Steel's two iteration settings.
  run.settings.set("iterations", static_cast<long long>(iterations));
  run.settings.set("velocity_iterations", static_cast<long long>(position_steps));
  return run;
}

std::unique_ptr<Engine> with_peers(std::unique_ptr<Engine> rest) {
  return std::make_unique<PeerEngine>(std::move(rest));
}

std::vector<PeerBody> peer_bodies(const WorldStart& start) {
  const Model& model = *start.config->model;
  std::vector<PeerBody> bodies;
  int moving = 0;
  for (const ModelShape& shape : model.shapes) {
    PeerBody body = {shape.kind == ShapeKind::kSphere,
                     shape.size,
                     shape.material,
                     0,
                     {shape.pose.position, shape.pose.rotation, {}, {}}};
    if (shape.kind == ShapeKind::kPlane) {
      body.size = {20, 20, 0.5};
      body.state.centre.z -= body.size.z;
    } else if (shape.kind != ShapeKind::kBox && !body.is_sphere) {
      throw RunError("a peer takes only boxes and spheres");
    }
    if (shape.body != kNoBody) {
      const ModelBody& own = model.body_of(shape);
      if (own.info.role != Role::kFree || shape.body != moving++ ||
          shape.pose.rotation != Rotation{})
        throw RunError("a peer takes only free bodies of one shape, which is not turned");

      body.mass = own.mass;
      body.state = at(start.state.bodies, shape.body);
      body.linear_damping = own.linear_damping;
      body.angular_damping = own.angular_damping;
    }
    bodies.push_back(body);
  }
  return bodies;
}

}  // namespace steel_sweep
