// A symmetric matrix over all of a world's dofs, and its factors LᵀDL.
//
// Only the entries in its pattern are ever touched. The pattern is that of the whole pack, and an
// entry that a lane does not need is an exact zero there, so it changes none of that lane's bits.
#pragma once

#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

// Row i has the columns below i that are marked. `columns` lists them, in descending order.
struct Pattern {
  int size;
  unsigned char* marks;
  int* columns;
  int* counts;

  KERNEL_INLINE std::size_t at(int row, int column) const {
    return place_of(row, size) + static_cast<std::size_t>(column);
  }
  KERNEL_INLINE const int* columns_of(int row) const { return columns + at(row, 0); }
};

// Lists the marked columns, and first marks those that factoring will fill in.
KERNEL void close_pattern(const Pattern& pattern) {
  for (int row = pattern.size - 1; row >= 0; --row) {
    int* columns = pattern.columns + pattern.at(row, 0);
    int count = 0;
    for (int column = row - 1; column >= 0; --column) {
      if (pattern.marks[pattern.at(row, column)] != 0) columns[count++] = column;
    }
    pattern.counts[row] = count;
    for (int i = 1; i < count; ++i) pattern.marks[pattern.at(columns[0], columns[i])] = 1;
  }
}

struct SymmetricMatrix {
  Pattern pattern;
  Real* values;

  KERNEL_INLINE Real& operator()(int row, int column) const {
    return values[pattern.at(row, column)];
  }
};

// The source's pattern must lie within the target's.
KERNEL void copy_matrix(SymmetricMatrix source, SymmetricMatrix target) {
  for (int row = 0; row < source.pattern.size; ++row) {
    target(row, row) = source(row, row);
    const int* columns = target.pattern.columns_of(row);
    for (int i = 0; i < target.pattern.counts[row]; ++i) {
      const bool is_set = source.pattern.marks[source.pattern.at(row, columns[i])] != 0;
      target(row, columns[i]) = is_set ? source(row, columns[i]) : Real(0.0F);
    }
  }
}

KERNEL void multiply(SymmetricMatrix matrix, const Real* x, Real* product) {
  for (int row = 0; row < matrix.pattern.size; ++row) {
    const int* columns = matrix.pattern.columns_of(row);
    const int count = matrix.pattern.counts[row];
    const Real own = x[row];
    Real sum = matrix(row, row) * own;
    for (int i = 0; i < count; ++i) {
      const int column = columns[i];
      const Real entry = matrix(row, column);
      sum += entry * x[column];
      product[column] += entry * own;
    }
    product[row] = sum;
  }
}

// Factors in place, with L below the diagonal and 1/D on it. A stiff constraint can round a pivot
// to nothing, so each is kept above a millionth of that entry of `mass`.
KERNEL void factor(SymmetricMatrix matrix, SymmetricMatrix mass) {
  for (int row = matrix.pattern.size - 1; row >= 0; --row) {
    const int* columns = matrix.pattern.columns_of(row);
    const int count = matrix.pattern.counts[row];
    Real* own = &matrix(row, 0);
    const Real inverse = 1.0F / max(1e-6F * mass(row, row), own[row]);
    for (int i = 0; i < count; ++i) {
      const Real share = own[columns[i]] * inverse;
      if (!any(share != 0.0F)) continue;
      Real* above = &matrix(columns[i], 0);
      for (int j = i; j < count; ++j) above[columns[j]] -= share * own[columns[j]];
      own[columns[i]] = share;
    }
    own[row] = inverse;
  }
}

// x ← A⁻¹x, from A's factors.
KERNEL void solve_factored(SymmetricMatrix factors, Real* x) {
  const Pattern& pattern = factors.pattern;
  for (int row = pattern.size - 1; row >= 0; --row) {
    const int* columns = pattern.columns_of(row);
    const Real value = x[row];
    for (int i = 0; i < pattern.counts[row]; ++i) x[columns[i]] -= factors(row, columns[i]) * value;
  }
  for (int row = 0; row < pattern.size; ++row) {
    const int* columns = pattern.columns_of(row);
    Real value = x[row] * factors(row, row);
    for (int i = 0; i < pattern.counts[row]; ++i) value -= factors(row, columns[i]) * x[columns[i]];
    x[row] = value;
  }
}

KERNEL_INLINE Real dot(const Real* a, const Real* b, int count) {
  Real sum = 0.0F;
  for (int i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace KERNEL_NAMESPACE
