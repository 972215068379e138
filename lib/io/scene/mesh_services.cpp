#include "lib/io/scene/mesh_services.h"

#include <mutex>

namespace steel_sweep {
namespace {

std::mutex services_mutex;
MeshServices present_services;

}  // namespace

MeshServices mesh_services() {
  const std::lock_guard lock(services_mutex);
  return present_services;
}

void set_mesh_services(MeshServices services) {
  const std::lock_guard lock(services_mutex);
  present_services = std::move(services);
}

}  // namespace steel_sweep
