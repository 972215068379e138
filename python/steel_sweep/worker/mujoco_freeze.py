"""Writes into an MjSpec what its file leaves to flags or to the compiler.

Otherwise a flag would cancel a sweep's change, or one change would bring others with it, and
`mujoco` would not run the model that the other solvers do.
"""

from __future__ import annotations

import mujoco
import numpy as np

from mjcf_model import Compiled

# For each flag, the kinds of element and the attributes whose zeros have the same effect.
ZEROED_IN_SPEC = {
    "CONTACT": ("geoms flexes", "contype conaffinity"),
    "EQUALITY": ("equalities", "active"),
    "FRICTIONLOSS": ("joints tendons", "frictionloss"),
    "LIMIT": ("joints tendons", "limited"),
    "SPRING": ("joints tendons", "stiffness"),
    "DAMPER": ("joints tendons actuators", "damping"),
    "CLAMPCTRL": ("actuators", "ctrllimited"),
    "ACTUATION": ("actuators", "gainprm biasprm"),
}


def freeze_derived_numbers(compiled: Compiled) -> None:
    """These are what `springdamper`, `inheritrange` and `dampratio` have given."""
    model = compiled.loaded.model
    for index, joint in compiled.elements["joints"].items():
        if joint.springdamper.any():
            joint.springdamper = [0, 0]
            joint.stiffness[0] = model.jnt_stiffness[index]
            joint.damping[0] = model.dof_damping[model.jnt_dofadr[index]]
    for index, actuator in compiled.elements["actuators"].items():
        actuator.biasprm = model.actuator_biasprm[index]
        if actuator.inheritrange:
            actuator.inheritrange = 0
            actuator.ctrlrange = model.actuator_ctrlrange[model.actuator_ctrladr[index]]
            actuator.actrange = model.actuator_actrange[index]


def apply_flags(compiled: Compiled) -> None:
    spec = compiled.spec
    for flag, (kinds, names) in ZEROED_IN_SPEC.items():
        for kind in kinds.split() if compiled.is_off(flag) else []:
            for element in getattr(spec, kind):
                for name in names.split():
                    value = getattr(element, name)
                    setattr(element, name, value * 0 if isinstance(value, np.ndarray) else 0)
    if compiled.is_off("CONTACT"):
        for pair in list(spec.pairs):
            spec.delete(pair)
    if compiled.is_off("SPRING") and compiled.is_off("DAMPER"):
        for body in spec.bodies:
            body.gravcomp = 0


def model_flags() -> int:
    """The bits of the flags that remove part of the model."""
    names = [*ZEROED_IN_SPEC, "CONSTRAINT", "GRAVITY"]
    return sum(int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{name}")) for name in names)
