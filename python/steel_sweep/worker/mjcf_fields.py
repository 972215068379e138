"""Checks the importer against MuJoCo's compiled model, field by field.

Each field of MjModel and MjOption is either listed here, or must have the value that it has in a
plain model. So a feature that the importer does not know of, or that a later MuJoCo adds, is
reported.
"""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import mujoco
import numpy as np

from imports import where
from mjcf_model import Compiled

# The importer reads these, and reports whatever of them it cannot carry over.
READ = """
    qpos0 qpos_spring key_* opt.gravity opt.disableflags opt.disableactuator opt.fricmix
    body_parentid body_mocapid body_pos body_quat body_ipos body_iquat body_mass body_inertia
    body_gravcomp
    jnt_type jnt_limited jnt_actfrclimited jnt_pos jnt_axis jnt_stiffness jnt_range jnt_actfrcrange
    jnt_margin dof_frictionloss dof_armature dof_damping
    geom_type geom_contype geom_conaffinity geom_condim geom_priority geom_size geom_pos geom_quat
    geom_friction geom_margin mesh_* hfield_* site_*
    pair_dim pair_geom1 pair_geom2 pair_margin pair_friction exclude_signature
    eq_type eq_objtype eq_active0 eq_data wrap_type wrap_prm
    tendon_type tendon_limited tendon_actfrclimited tendon_range tendon_actfrcrange tendon_margin
    tendon_stiffness tendon_damping tendon_armature tendon_frictionloss tendon_lengthspring
    tendon_length0
    actuator_*type actuator_*limited actuator_*range actuator_*prm actuator_gear actuator_damping
    actuator_armature actuator_cranklength actuator_ctrlspec actuator_plugin actuator_actearly
"""
# These show or observe the model, index other fields, or follow from them.
WITHOUT_EFFECT = """
    cam_* light_* tex_* mat_* skin_* sensor_* numeric_* text_* tuple_* name* paths signature *_user
    *_group *_rgba *_castshadow tendon_width geom_gap pair_gap opt.magnetic opt.wind
    *adr *num *id *_signature *_sameframe *_simple *_aabb *_rbound *invweight0 *_subtreemass dof_M0
    dof_length body_contype body_conaffinity body_margin actuator_acc0 actuator_length0
    actuator_history bvh_* oct_* [BDM]_* map* ten_J_* efm* flg_* tree_* opt.o_*
"""
# These choose how MuJoCo approximates the same physics. Every solver has its own ways.
NUMERICAL = """
    *solref* *solimp* opt.timestep opt.*iterations opt.*tolerance
    opt.sdf_initpoints opt.cone opt.impratio opt.integrator opt.jacobian opt.solver opt.solmix
"""
REPORTED_BY_COUNT = {"flex*": ("flexes", "nflex"), "plugin*": ("plugins", "nplugin")}
KNOWN = (READ + WITHOUT_EFFECT + NUMERICAL).split() + list(REPORTED_BY_COUNT)
HARMLESS_FLAGS = {"ENERGY", "FWDINV", "INVDISCRETE", "SLEEP", "DIAGEXACT", "IPC", "SPECULATIVE"}

WORDS = {
    "opt.density": "the fluid",
    "opt.viscosity": "the fluid",
    "actuator_delay": "the delay of actuators",
    "dof_dampingpoly": "cubic damping",
    "geom_surfacevel": "the surface velocity of geoms",
}
ELEMENTS = {
    "body": "bodies",
    "jnt": "joints",
    "dof": "joints",
    "geom": "geoms",
    "pair": "pairs",
    "eq": "equalities",
    "tendon": "tendons",
    "actuator": "actuators",
}
PLAIN_MODEL = """<mujoco><worldbody><geom name="a" size="1"/>
  <body><joint name="j"/><geom name="b" size="1"/></body></worldbody>
  <contact><pair geom1="a" geom2="b"/></contact><equality><joint joint1="j"/></equality>
  <tendon><fixed><joint joint="j" coef="1"/></fixed></tendon>
  <actuator><motor joint="j"/></actuator></mujoco>"""


def unknown_fields(model: Any) -> Iterator[tuple[str, Any]]:
    """A model's own scalars are counts, which say nothing that its arrays do not."""
    fields = {name: getattr(model, name) for name in dir(model) if not name.startswith("_")}
    fields = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    fields |= {
        f"opt.{name}": np.array([getattr(model.opt, name)])
        for name in dir(model.opt)
        if not name.startswith("_")
    }
    for name, value in fields.items():
        if not any(fnmatchcase(name, pattern) for pattern in KNOWN):
            yield name, value[:, 1:] if name == "dof_dampingpoly" else value


def report_unread_fields(compiled: Compiled) -> None:
    model = compiled.model
    plain = dict(unknown_fields(mujoco.MjModel.from_xml_string(PLAIN_MODEL)))
    for name, rows in unknown_fields(model):
        if (
            name == "opt.enableflags"
            or len(rows) == 0
            or (name == "geom_fluid" and not (model.opt.density or model.opt.viscosity))
        ):
            continue
        differs = rows != plain[name][-1] if len(plain[name]) else np.ones(len(rows))
        what = "the fluid" if name == "geom_fluid" else WORDS.get(name, f"MuJoCo's `{name}`")
        kind = ELEMENTS.get(name.partition("_")[0])
        for row in where(differs.reshape(len(rows), -1).any(axis=1)):
            index = model.dof_jntid[row] if name.startswith("dof_") else row
            compiled.dropped.add(
                what,
                compiled.place_of(kind, index) if kind else "in <option>" * name.startswith("opt."),
            )
    for kind, count in REPORTED_BY_COUNT.values():
        for index in range(getattr(model, count)):
            compiled.leave_out(kind, kind, index)
    for body in where(model.body_treeid >= 0):
        if model.tree_sleep_policy[model.body_treeid[body]] == mujoco.mjtSleepPolicy.mjSLEEP_INIT:
            compiled.leave_out("the sleep in which bodies start", "bodies", body)
    for name, bit in mujoco.mjtEnableBit.__members__.items():
        flag = name.partition("_")[2]
        if flag and flag not in HARMLESS_FLAGS and model.opt.enableflags & int(bit):
            compiled.dropped.add(f"the flag `{flag.lower()}`", "in <option>")
