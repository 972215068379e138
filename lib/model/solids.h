// The geometry of each kind of shape, in its own frame.
#pragma once

#include "lib/model/shape.h"

namespace steel_sweep {

struct SolidMass {
  double volume = 0;      // m³
  Vector centre;          // m
  Tensor mean_squares{};  // m², the mean of r·rᵀ about the centre
};

// A plane and a triangle mesh have no volume.
SolidMass solid_mass(const ShapeSpec& shape);

double bounding_radius(const ShapeSpec& shape);

// The shape must outlive the Solid.
Solid solid_of(const ShapeSpec& shape);

// The greatest of direction·x over the shape, for a direction of unit length.
double extent_along(const ShapeSpec& shape, const Vector& direction);

}  // namespace steel_sweep
