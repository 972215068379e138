// Elementary functions that give the same bits on every machine.
//
// The C library's vary in the last place with its version and the processor's features, and a
// chaotic scene turns one such bit of a start pose into a different result. These use only
// correctly rounded operations, and are good to a few units in the last place.
#pragma once

namespace steel_sweep::portable {

constexpr double kPi = 3.141592653589793;

// NaN beyond a million radians.
double sin(double angle);
double cos(double angle);
double tan(double angle);

double atan(double value);
double atan2(double y, double x);
double asin(double value);
double acos(double value);
double exp(double value);
double log(double value);
double pow(double base, double exponent);

}  // namespace steel_sweep::portable
