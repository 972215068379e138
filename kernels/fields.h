// The field table: each number of a joint, material, body, tendon or actuator, declared once.
//
// The rows below generate the members of the model (lib/model) and of the kernels' records. They
// also drive the YAML reader, overrides, the schemas, the reference page, packing, and what is sent
// to Newton and MuJoCo. To add a property, add a row and use the member in a kernel.
//
//   FIELD(name, default, range, unit, Newton's name, MuJoCo's name, feature, help)
//
// The range is one of lib/model/fields.h. An engine's name is empty if it lacks the field, or does
// not take the number as it stands. The feature is what a solver must list in its SolverInfo to
// have the field, or kNone if every solver has it.
#pragma once

// clang-format off

// Of one degree of freedom. Units are those of a slide, then those of a hinge.
#define STEEL_SWEEP_DOF_FIELDS(FIELD) \
  FIELD(armature, 0, kNotNegative, "kg or kg·m²", "armature", "armature", kArmature, \
        "Inertia added to the joint, such as a motor's rotor.") \
  FIELD(stiffness, 0, kNotNegative, "N/m or N·m/rad", "stiffness", "stiffness[0]", kJointSpring, \
        "A passive spring.") \
  FIELD(rest_q, 0, kTravel, "m or rad", "rest_q", "springref", kNone, \
        "The position at which that spring is slack.") \
  FIELD(damping, 0, kNotNegative, "N·s/m or N·m·s/rad", "damping", "damping[0]", kJointDamping, \
        "A passive damper.") \
  FIELD(quadratic_damping, 0, kNotNegative, "N·s²/m² or N·m·s²/rad²", "", "damping[1]", \
        kQuadraticDamping, "A passive damper whose force grows as the square of the speed.") \
  FIELD(friction, 0, kNotNegative, "N or N·m", "friction", "frictionloss", kJointFriction, \
        "Dry friction.") \
  FIELD(friction_lead, 0, kNotNegative, "s", "", "", kFrictionLead, \
        "Dry friction reverses this long before the joint does. MuJoCo's acts like 0.0085.") \
  FIELD(ke, 0, kNotNegative, "N/m or N·m/rad", "target_ke", "", kNone, \
        "The stiffness of the drive.") \
  FIELD(kd, 0, kNotNegative, "N·s/m or N·m·s/rad", "target_kd", "", kNone, \
        "The damping of the drive.") \
  FIELD(effort_limit, kNoLimit, kPositive, "N or N·m", "effort_limit", "", kEffortLimit, \
        "The greatest force of the drive.") \
  FIELD(velocity_limit, kNoLimit, kPositive, "m/s or rad/s", "velocity_limit", "", kVelocityLimit, \
        "The greatest speed of the joint.")

// Of a shape's surface. The defaults are Newton's.
#define STEEL_SWEEP_MATERIAL_FIELDS(FIELD) \
  FIELD(mu, 1, kUpToAMillion, "", "mu", "", kNone, \
        "The coefficient of sliding friction.") \
  FIELD(restitution, 0, kAnyNumber, "", "restitution", "", kRestitution, \
        "The share of an impact's speed that comes back. As in Steel, it is clamped to [0, 1].") \
  FIELD(gap, 0.1, kUpToAMillion, "m", "gap", "", kGap, \
        "Two shapes get contacts once they are within the sum of their gaps.") \
  FIELD(margin, 0, kUpToAMillion, "m", "margin", "margin", kMargin, \
        "Grows the surface outward.") \
  FIELD(ke, 2500, kNotNegative, "N/m", "ke", "", kContactStiffness, \
        "The stiffness of a soft contact.") \
  FIELD(kd, 100, kNotNegative, "N·s/m", "kd", "", kContactDamping, \
        "The damping of a soft contact.") \
  FIELD(kf, 1000, kNotNegative, "N·s/m", "kf", "", kFrictionDamping, \
        "The slope of a penalty contact's friction against its sliding speed.") \
  FIELD(kh, 1e10, kPositive, "N/m³", "kh", "", kHydroelastic, \
        "The pressure for each metre of overlap, with `collide_as: hydroelastic`.") \
  FIELD(mu_torsional, 0.005, kNotNegative, "m", "mu_torsional", "", kTorsionalFriction, \
        "Friction against twisting. It needs `condim` 4 or 6.") \
  FIELD(mu_rolling, 0.0001, kNotNegative, "m", "mu_rolling", "", kRollingFriction, \
        "Friction against rolling. It needs `condim` 6.") \
  FIELD(priority, 0, kTravel, "", "", "", kFrictionRule, \
        "A contact takes its friction and `condim` from the shape with the higher priority.")

// Of a body. Newton's names are those of Steel's custom attributes.
#define STEEL_SWEEP_BODY_FIELDS(FIELD) \
  FIELD(linear_damping, 0, kNotNegative, "1/s", "steel:rigid_body_linear_damping", "", \
        kLinearDamping, "Slows a free body. The default is the setting of that name.") \
  FIELD(angular_damping, 0.05, kNotNegative, "1/s", "steel:rigid_body_angular_damping", "", \
        kOwnAngularDamping, "Slows a free body's spin. The default is the setting of that name.") \
  FIELD(max_depenetration_velocity, kInfinity, kNotNegative, "m/s", \
        "steel:rigid_body_max_depenetration_velocity", "", kDepenetrationLimit, \
        "The greatest speed at which a contact pushes the body out of an overlap.") \
  FIELD(gravity_compensation, 0, kTravel, "", "", "gravcomp", kGravityCompensation, \
        "The share of the body's weight that is cancelled.")

// Of a tendon. A fixed tendon's length has the unit of its joints.
#define STEEL_SWEEP_TENDON_FIELDS(FIELD) \
  FIELD(stiffness, 0, kNotNegative, "N/m", "", "stiffness[0]", kNone, \
        "A spring, which is slack at `rest_length`.") \
  FIELD(damping, 0, kNotNegative, "N·s/m", "", "damping[0]", kNone, \
        "A damper.") \
  FIELD(friction, 0, kNotNegative, "N", "", "frictionloss", kNone, \
        "Dry friction.") \
  FIELD(armature, 0, kNotNegative, "kg", "", "armature", kNone, \
        "Inertia against a change of length.")

// Of an actuator. Its length l is `gear` times that of its joint or tendon, and its force is
// (gain + gain_length·l + gain_speed·l̇)·u + bias - kp·l - kv·l̇, where u is the control or activation.
#define STEEL_SWEEP_ACTUATOR_FIELDS(FIELD) \
  FIELD(gear, 1, kTravel, "", "", "", kNone, \
        "Scales the actuator's length, and the force that it passes on.") \
  FIELD(kp, 0, kAnyNumber, "N/m", "", "", kNone, \
        "The stiffness of a position servo.") \
  FIELD(kv, 0, kAnyNumber, "N·s/m", "", "", kNone, \
        "Its damping, or the gain of a velocity servo.") \
  FIELD(gain, 1, kAnyNumber, "N", "", "gainprm[0]", kNone, \
        "The force for a control of 1. A servo's default is `kp`, or else `kv`.") \
  FIELD(gain_length, 0, kAnyNumber, "N/m", "", "gainprm[1]", kNone, \
        "How the gain grows with length.") \
  FIELD(gain_speed, 0, kAnyNumber, "N·s/m", "", "gainprm[2]", kNone, \
        "How the gain grows with speed.") \
  FIELD(bias, 0, kAnyNumber, "N", "", "biasprm[0]", kNone, \
        "A constant force.") \
  FIELD(time_constant, 0, kNotNegative, "s", "", "", kNone, \
        "If above 0, the activation follows the control with this lag.") \
  FIELD(activation, 0, kAnyNumber, "", "", "", kNone, \
        "The activation at the start.")

// MuJoCo's `solref` and `solimp`, with its defaults. Only the softness of a dof's limits
// has a `reference`: the position at which the model's constraints are weighed. The `scale` is a
// weld's `torquescale`, or a mimic's `compliance_scale`.
#define STEEL_SWEEP_SOFTNESS_FIELDS(FIELD) \
  FIELD(time_constant, 0.02, ) FIELD(damping_ratio, 1, ) \
  FIELD(d_min, 0.9, ) FIELD(d_max, 0.95, ) FIELD(width, 0.001, ) FIELD(midpoint, 0.5, ) FIELD(power, 2, ) \
   FIELD(reference, 0, ) FIELD(scale, 1, )

// clang-format on

// A field as a member of a kernel's record, whose number type is T.
#define STEEL_SWEEP_KERNEL_MEMBER(name, ...) T name;
// A field as a member of the model, with its default.
#define STEEL_SWEEP_MODEL_MEMBER(name, default_value, ...) double name = (default_value);
