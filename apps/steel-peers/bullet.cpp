#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include "apps/steel-peers/peers.h"

namespace steel_sweep {
namespace {

btScalar to_bullet(double value) { return static_cast<btScalar>(value); }
btVector3 to_bullet(const Vector& v) { return {to_bullet(v.x), to_bullet(v.y), to_bullet(v.z)}; }
Vector from_bullet(const btVector3& v) {
  return {static_cast<double>(v.x()), static_cast<double>(v.y()), static_cast<double>(v.z())};
}

// Bullet's default pools take 4 MB a world, and would push many worlds out of the cache.
btDefaultCollisionConstructionInfo pools_for(const WorldStart& start) {
  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize =
      16 * static_cast<int>(start.config->model->shapes.size());
  return pools;
}

class BulletWorld : public PeerWorld {
 public:
  explicit BulletWorld(const WorldStart& start)
      : dt_(to_bullet(start.config->options.dt)), configuration_(pools_for(start)) {
    world_.setGravity(to_bullet(start.config->model->gravity));
    world_.getSolverInfo().m_numIterations = start.config->options.iterations;
    for (const PeerBody& body : peer_bodies(start)) add(body);
  }

  void step() override { world_.stepSimulation(dt_, 0); }

  void read(States& states) override {
    for (const std::unique_ptr<btRigidBody>& body : bodies_) {
      if (body->isStaticObject()) continue;
      const btQuaternion turn = body->getOrientation();
      states.push_back(
          {from_bullet(body->getCenterOfMassPosition()),
           {from_bullet({turn.x(), turn.y(), turn.z()}), static_cast<double>(turn.w())},
           from_bullet(body->getLinearVelocity()),
           from_bullet(body->getAngularVelocity())});
    }
  }

 private:
  void add(const PeerBody& body) {
    if (body.is_sphere) {
      shapes_.push_back(std::make_unique<btSphereShape>(to_bullet(body.size.x)));
    } else {
      shapes_.push_back(std::make_unique<btBoxShape>(to_bullet(body.size)));
    }
    btRigidBody::btRigidBodyConstructionInfo info(to_bullet(body.mass), nullptr,
                                                  shapes_.back().get());
    shapes_.back()->calculateLocalInertia(info.m_mass, info.m_localInertia);
    const btVector3 axis = to_bullet(body.state.rotation.imaginary);
    info.m_startWorldTransform =
        btTransform(btQuaternion(axis.x(), axis.y(), axis.z(), to_bullet(body.state.rotation.w)),
                    to_bullet(body.state.centre));
    // Bullet multiplies the two bodies' coefficients, so each body gets the square root.
    info.m_friction = to_bullet(std::sqrt(body.material.mu));
    info.m_restitution = to_bullet(std::sqrt(body.material.restitution));
    info.m_linearDamping = to_bullet(body.linear_damping);
    info.m_angularDamping = to_bullet(body.angular_damping);
    btRigidBody& made = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
    made.setLinearVelocity(to_bullet(body.state.velocity));
    made.setAngularVelocity(to_bullet(body.state.angular_velocity));
    if (body.mass > 0) made.setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(&made);
  }

  btScalar dt_;  // s
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

Peer bullet_peer() {
  return {fmt::format("Bullet {}.{}", BT_BULLET_VERSION / 100, BT_BULLET_VERSION % 100),
          [](const WorldStart& start) -> std::unique_ptr<PeerWorld> {
            return std::make_unique<BulletWorld>(start);
          }};
}

}  // namespace steel_sweep
