<!-- Features that only MuJoCo itself has. -->
<mujoco>
  <option viscosity="0.5"/>
  <worldbody>
    <geom type="plane" size="0 0 1" surfacevel="0.2 0 0 0 0 0"/>
    <body name="crate" pos="0 0 0.05"><freejoint/><geom type="box" size="0.05 0.05 0.05" adhesion="1"/></body>
    <body name="flap" pos="1 0 1"><joint name="flap" axis="0 1 0" stiffness="1 0 4" range="-80 80"/><geom size="0.05" pos="0.2 0 0"/></body>
  </worldbody>
  <actuator><muscle joint="flap" lengthrange="-2 2"/></actuator>
</mujoco>
