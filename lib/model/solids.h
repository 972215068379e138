// The geometry of each kind of shape, in its own frame.
#pragma once

#include "lib/model/shape.h"

namespace steel_sweep {

// A plane has no volume.
SolidMass solid_mass(const ShapeSpec& shape);

double bounding_radius(const ShapeSpec& shape);

// The shape must outlive the Solid.
Solid solid_of(const ShapeSpec& shape);

// The greatest of direction·x over the shape, for a direction of unit length.
double extent_along(const ShapeSpec& shape, const Vector& direction);

}  // namespace steel_sweep
