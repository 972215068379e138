#include "apps/steel-peers/jolt_engine.h"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>
//
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>
#include <fmt/core.h>

namespace steel_sweep {
namespace {

constexpr const char* kJolt = "jolt";
constexpr JPH::ObjectLayer kStill = 0;
constexpr JPH::ObjectLayer kMoving = 1;

float to_jolt(double value) { return static_cast<float>(value); }
JPH::Vec3 to_jolt(const Vector& v) { return {to_jolt(v.x), to_jolt(v.y), to_jolt(v.z)}; }
JPH::Quat to_jolt(const Rotation& q) {
  return JPH::Quat(JPH::Vec4(to_jolt(q.imaginary), to_jolt(q.w))).Normalized();
}
Vector from_jolt(JPH::Vec3 v) {
  return {static_cast<double>(v.GetX()), static_cast<double>(v.GetY()),
          static_cast<double>(v.GetZ())};
}

struct Layers final : JPH::BroadPhaseLayerInterface,
                      JPH::ObjectVsBroadPhaseLayerFilter,
                      JPH::ObjectLayerPairFilter {
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
};

// The ground is a slab.
JPH::BodyCreationSettings body_for(const ModelShape& shape, Transform pose) {
  constexpr double kConvexRadius = 0.005;  // m
  const Vector size = shape.kind == ShapeKind::kPlane ? Vector{20, 20, 0.5} : shape.size;
  JPH::Ref<JPH::Shape> form;
  if (shape.kind == ShapeKind::kSphere) {
    form = new JPH::SphereShape(to_jolt(size.x));
  } else if (shape.kind == ShapeKind::kCapsule) {
    throw RunError("the Jolt peer takes only boxes and spheres");
  } else {
    form = new JPH::BoxShape(
        to_jolt(size), to_jolt(std::min(kConvexRadius, std::ranges::min(size.components()) / 2)));
  }
  if (shape.kind == ShapeKind::kPlane) pose.position.z -= size.z;
  const bool moves = shape.body != kNoBody;
  JPH::BodyCreationSettings body(form, to_jolt(pose.position), to_jolt(pose.rotation),
                                 moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                 moves ? kMoving : kStill);
  body.mFriction = to_jolt(shape.material.mu);
  body.mRestitution = to_jolt(shape.material.restitution);
  body.mAllowSleeping = false;
  return body;
}

class JoltWorld {
 public:
  explicit JoltWorld(const WorldStart& start) {
    static const Layers layers;
    const Run& run = *start.run;
    const Model& model = run.model();
    const auto shapes = static_cast<JPH::uint>(model.shapes.size());
    system_.Init(shapes, 0, 16 * shapes, 16 * shapes, layers, layers, layers);
    system_.SetGravity(to_jolt(model.scene.gravity));
    system_.SetCombineFriction(
        [](const JPH::Body& a, const JPH::SubShapeID&, const JPH::Body& b, const JPH::SubShapeID&) {
          return (a.GetFriction() + b.GetFriction()) / 2;
        });
    JPH::PhysicsSettings settings;
    settings.mNumVelocitySteps = static_cast<JPH::uint>(run.settings.integer("velocity_steps"));
    settings.mNumPositionSteps = static_cast<JPH::uint>(run.settings.integer("position_steps"));
    settings.mPenetrationSlop = 1e-4F;  // m. Its default is 20 mm.
    system_.SetPhysicsSettings(settings);
    for (const ModelShape& shape : model.shapes) add(model, shape, start.states);
    system_.OptimizeBroadPhase();
  }

  JPH::PhysicsSystem& system() { return system_; }

  void read(States& states) {
    states.clear();
    for (const JPH::Body* body : bodies_) {
      const JPH::Quat turn = body->GetRotation();
      states.push_back({from_jolt(body->GetCenterOfMassPosition()),
                        {from_jolt(turn.GetXYZ()), static_cast<double>(turn.GetW())},
                        from_jolt(body->GetLinearVelocity()),
                        from_jolt(body->GetAngularVelocity())});
    }
  }

 private:
  void add(const Model& model, const ModelShape& shape, const States& states) {
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    if (shape.body == kNoBody) {
      bodies.CreateAndAddBody(body_for(shape, shape.pose), JPH::EActivation::DontActivate);
      return;
    }
    const ModelBody& own = model.body_of(shape);
    if (own.link.role != Role::kFree || shape.body != std::ssize(bodies_) ||
        shape.pose.rotation != Rotation{})
      throw RunError("the Jolt peer takes only free bodies of one shape, which is not turned");
    const BodyState& state = at(states, shape.body);
    JPH::BodyCreationSettings body = body_for(shape, {state.centre, state.rotation});
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = to_jolt(own.mass);
    body.mLinearVelocity = to_jolt(state.velocity);
    body.mAngularVelocity = to_jolt(state.angular_velocity);
    body.mLinearDamping = to_jolt(model.source_of(bodies_.size()).linear_damping);
    body.mAngularDamping = to_jolt(model.source_of(bodies_.size()).angular_damping);
    bodies_.push_back(bodies.CreateBody(body));
    bodies.AddBody(bodies_.back()->GetID(), JPH::EActivation::Activate);
  }

  JPH::PhysicsSystem system_;
  std::vector<const JPH::Body*> bodies_;
};

class JoltBatch : public Batch {
 public:
  explicit JoltBatch(std::span<const WorldStart> starts) : dt_(starts[0].run->clock.dt) {
    for (const WorldStart& start : starts) worlds_.push_back(std::make_unique<JoltWorld>(start));
  }

  // A world takes all its steps at once, so that it stays in cache.
  void advance(int last_step) override {
    for (const std::unique_ptr<JoltWorld>& world : worlds_) {
      for (int step = step_; step < last_step; ++step) {
        if (world->system().Update(to_jolt(dt_), 1, &memory_, &jobs_) !=
            JPH::EPhysicsUpdateError::None)
          throw EngineFailure("Jolt ran out of room for contacts");
      }
    }
    step_ = last_step;
  }

  void read(std::size_t world, Frame& frame) override {
    frame.time = step_ * dt_;
    frame.has_forces = false;
    worlds_[world]->read(frame.states);
  }

  std::size_t memory_bytes() const override { return 0; }  // Not measured.

 private:
  double dt_;
  int step_ = 0;
  JPH::TempAllocatorImpl memory_{std::size_t{4} << 20U};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  std::vector<std::unique_ptr<JoltWorld>> worlds_;
};

class JoltEngine : public Engine {
 public:
  explicit JoltEngine(std::unique_ptr<Engine> native) : native_(std::move(native)) {
    JPH::RegisterDefaultAllocator();
    static JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
  }

  std::string batch_key(const Run& run) const override {
    return run.solver->name == kJolt ? run.label : native_->batch_key(run);
  }
  std::size_t batch_size(const Run& run) const override {
    return run.solver->name == kJolt ? 1 : native_->batch_size(run);
  }
  int concurrent_batches(int threads) const override { return threads; }

  std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                    int threads) const override {
    if (worlds[0].run->solver->name != kJolt) return native_->make_batch(worlds, threads);
    return std::make_unique<JoltBatch>(worlds);
  }

  std::string device() const override { return native_->device(); }
  std::string instruction_set() const override { return native_->instruction_set(); }

 private:
  std::unique_ptr<Engine> native_;
};

}  // namespace

Run as_jolt_run(Run run, int substeps, int velocity_steps, int position_steps) {
  run.solver = std::make_shared<const Solver>(Solver{kJolt, "", {}, {}});
  run.label = fmt::format("Jolt {}.{}.{} at {} Hz, {} velocity and {} position steps",
                          JPH_VERSION_MAJOR, JPH_VERSION_MINOR, JPH_VERSION_PATCH,
                          run.clock.fps * substeps, velocity_steps, position_steps);
  run.clock.dt = 1 / (run.clock.fps * substeps);
  run.settings.set("velocity_steps", static_cast<long long>(velocity_steps));
  run.settings.set("position_steps", static_cast<long long>(position_steps));
  return run;
}

std::unique_ptr<Engine> make_jolt_engine(std::unique_ptr<Engine> native) {
  return std::make_unique<JoltEngine>(std::move(native));
}

}  // namespace steel_sweep
