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

#include "apps/steel-peers/peers.h"

namespace steel_sweep {
namespace {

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

JPH::BodyCreationSettings settings_for(const PeerBody& body) {
  constexpr double kConvexRadius = 0.005;  // m
  const JPH::Shape* form = nullptr;        // The settings take ownership.
  if (body.is_sphere) {
    form = new JPH::SphereShape(to_jolt(body.size.x));
  } else {
    const double radius = std::min(kConvexRadius, std::ranges::min(body.size.components()) / 2);
    form = new JPH::BoxShape(to_jolt(body.size), to_jolt(radius));
  }
  const bool moves = body.mass > 0;
  JPH::BodyCreationSettings settings(form, to_jolt(body.state.centre), to_jolt(body.state.rotation),
                                     moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                     moves ? kMoving : kStill);
  settings.mFriction = to_jolt(body.material.mu);
  settings.mRestitution = to_jolt(body.material.restitution);
  settings.mAllowSleeping = false;
  settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
  settings.mMassPropertiesOverride.mMass = to_jolt(body.mass);
  settings.mLinearVelocity = to_jolt(body.state.velocity);
  settings.mAngularVelocity = to_jolt(body.state.angular_velocity);
  settings.mLinearDamping = to_jolt(body.linear_damping);
  settings.mAngularDamping = to_jolt(body.angular_damping);
  return settings;
}

class JoltWorld : public PeerWorld {
 public:
  explicit JoltWorld(const WorldStart& start) : dt_(to_jolt(start.config->options.dt)) {
    static const Layers layers;
    const WorldConfig& config = *start.config;
    const auto shapes = static_cast<JPH::uint>(config.model->shapes.size());
    system_.Init(shapes, 0, 16 * shapes, 16 * shapes, layers, layers, layers);
    system_.SetGravity(to_jolt(config.model->gravity));
    system_.SetCombineFriction(
        [](const JPH::Body& a, const JPH::SubShapeID&, const JPH::Body& b, const JPH::SubShapeID&) {
          return (a.GetFriction() + b.GetFriction()) / 2;
        });
    JPH::PhysicsSettings settings;
    settings.mNumVelocitySteps = static_cast<JPH::uint>(config.options.iterations);
    settings.mNumPositionSteps = static_cast<JPH::uint>(config.options.velocity_iterations);
    settings.mPenetrationSlop = 1e-4F;  // m. Jolt's default is 20 mm.
    system_.SetPhysicsSettings(settings);
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    for (const PeerBody& body : peer_bodies(start)) {
      const JPH::Body* made = bodies.CreateBody(settings_for(body));
      bodies.AddBody(made->GetID(),
                     body.mass > 0 ? JPH::EActivation::Activate : JPH::EActivation::DontActivate);
      if (body.mass > 0) moving_.push_back(made);
    }
    system_.OptimizeBroadPhase();
  }

  void step() override {
    static JPH::TempAllocatorImpl memory(std::size_t{4} << 20U);
    static JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
    if (system_.Update(dt_, 1, &memory, &jobs) != JPH::EPhysicsUpdateError::None)
      throw EngineFailure("Jolt ran out of room for contacts");
  }

  void read(States& states) override {
    for (const JPH::Body* body : moving_) {
      const JPH::Quat turn = body->GetRotation();
      states.push_back({from_jolt(body->GetCenterOfMassPosition()),
                        {from_jolt(turn.GetXYZ()), static_cast<double>(turn.GetW())},
                        from_jolt(body->GetLinearVelocity()),
                        from_jolt(body->GetAngularVelocity())});
    }
  }

 private:
  float dt_;  // s
  JPH::PhysicsSystem system_;
  std::vector<const JPH::Body*> moving_;
};

}  // namespace

Peer jolt_peer() {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    static JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
  }
  return {fmt::format("Jolt {}.{}.{}", JPH_VERSION_MAJOR, JPH_VERSION_MINOR, JPH_VERSION_PATCH),
          [](const WorldStart& start) -> std::unique_ptr<PeerWorld> {
            return std::make_unique<JoltWorld>(start);
          }};
}

}  // namespace steel_sweep
