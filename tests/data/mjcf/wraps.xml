<!-- Tendons round a cylinder and a sphere, over a pulley, and a thruster. Nothing collides. -->
<mujoco>
  <option timestep="0.0005"><flag contact="disable"/></option>
  <worldbody>
    <site name="a" pos="-0.3 0.05 1.05"/><site name="over" pos="0 0 1.3"/>
    <body name="arm" pos="0 0 1">
      <joint name="arm" axis="0 1 0" damping="0.02"/>
      <geom type="capsule" fromto="0 0 0 0.4 0 0" size="0.02"/>
      <geom name="drum" type="cylinder" size="0.08 0.02" pos="0.01 0 0" zaxis="0 1 0"/>
      <site name="b" pos="0.3 -0.05 0"/>
    </body>
    <geom name="ball" size="0.1" pos="1 0 1"/><site name="c" pos="0.7 0.02 0.9"/><site name="top" pos="1 0 1.2"/>
    <body name="bob" pos="1.3 0.1 0.7"><freejoint/><geom size="0.04"/><site name="d" pos="0.01 0 0.04"/></body>
    <site name="e" pos="2 0 1"/><site name="f" pos="2.3 0 1"/><site name="g" pos="2.6 0 1"/>
    <body name="light" pos="2 0 0.6"><joint type="slide" axis="0 0 1"/><geom size="0.03" mass="1"/><site name="h"/></body>
    <body name="heavy" pos="2.45 0 0.6"><joint type="slide" axis="0 0 1"/><geom size="0.03" mass="3"/><site name="i"/></body>
    <body name="drone" pos="3 0 1"><freejoint/><geom type="box" size="0.1 0.1 0.02"/><site name="rotor" pos="0.005 0 0" euler="5 0 0"/></body>
    <body name="shoulder" pos="4 0 1"><joint type="ball" range="0 50" stiffness="0.5" solreflimit="0.002 1"/><geom type="capsule" fromto="0 0 0 0.2 0.1 0" size="0.02"/></body>
  </worldbody>
  <tendon>
    <spatial name="muscle" stiffness="60" damping="1"><site site="a"/><geom geom="drum" sidesite="over"/><site site="b"/></spatial>
    <spatial name="cable" stiffness="40" damping="0.5" springlength="0 0.8"><site site="c"/><geom geom="ball" sidesite="top"/><site site="d"/></spatial>
    <spatial name="hoist" range="0 0.83" solreflimit="0.002 1" frictionloss="0.3" armature="0.5">
      <site site="e"/><site site="h"/><pulley divisor="2"/><site site="f"/><site site="i"/><site site="g"/>
    </spatial>
  </tendon>
  <actuator>
    <general name="pull" tendon="muscle" gear="-2" dyntype="filter" dynprm="0.1" ctrlrange="1 3" forcerange="0 5"/>
    <motor name="thrust" site="rotor" gear="0 0 1 0 0 0.002" ctrlrange="16 20"/>
  </actuator>
</mujoco>
