// AVX-512's masks, which are one bit a lane. Include lanes.h, not this.
#pragma once

namespace KERNEL_NAMESPACE {

constexpr __mmask16 kEveryLane = 0xFFFFU;

struct Mask {
  __mmask16 lanes;
  Mask() = default;
  KERNEL_INLINE Mask(__mmask16 bits) : lanes(bits) {}
  KERNEL_INLINE Mask(bool value) : lanes(value ? kEveryLane : 0) {}
};

// As in C++, only != holds for a NaN.
KERNEL_INLINE Mask operator<(Real a, Real b) {
  return _mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_LT_OS);
}
KERNEL_INLINE Mask operator<=(Real a, Real b) {
  return _mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_LE_OS);
}
KERNEL_INLINE Mask operator>(Real a, Real b) {
  return _mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_GT_OS);
}
KERNEL_INLINE Mask operator>=(Real a, Real b) {
  return _mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_GE_OS);
}
KERNEL_INLINE Mask operator==(Real a, Real b) {
  return _mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_EQ_OQ);
}
KERNEL_INLINE Mask operator!=(Real a, Real b) {
  return _mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_NEQ_UQ);
}

KERNEL_INLINE Mask operator&&(Mask a, Mask b) { return _kand_mask16(a.lanes, b.lanes); }
KERNEL_INLINE Mask operator||(Mask a, Mask b) { return _kor_mask16(a.lanes, b.lanes); }
KERNEL_INLINE Mask operator!(Mask a) { return _knot_mask16(a.lanes); }

KERNEL_INLINE bool holds_in(Mask mask, int lane) { return (mask.lanes >> lane & 1) != 0; }
KERNEL_INLINE bool any(Mask mask) { return mask.lanes != 0; }
KERNEL_INLINE Real select(Mask mask, Real yes, Real no) {
  return _mm512_mask_blend_ps(mask.lanes, no.lanes, yes.lanes);
}

// GCC 12 warns of an unset value in the unmasked forms (its bug 105593). The masked forms compile
// to the same instructions.
KERNEL_INLINE Real sqrt(Real value) { return _mm512_maskz_sqrt_ps(kEveryLane, value.lanes); }
KERNEL_INLINE Real min(Real a, Real b) { return _mm512_maskz_min_ps(kEveryLane, a.lanes, b.lanes); }
KERNEL_INLINE Real max(Real a, Real b) { return _mm512_maskz_max_ps(kEveryLane, a.lanes, b.lanes); }

}  // namespace KERNEL_NAMESPACE
