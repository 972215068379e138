<!-- Two fingers, one servo on a fixed tendon, and an equality that keeps them alike. They lift a block. -->
<mujoco>
  <option integrator="implicitfast" cone="elliptic" impratio="10"/>
  <default><geom type="box" solref="0.004 1"/></default>
  <worldbody>
    <geom type="plane" size="0 0 1" friction="0.3"/>
    <body name="palm" pos="0 0 0.14" gravcomp="1">
      <joint name="lift" type="slide" axis="0 0 1"/>
      <geom size="0.06 0.02 0.01" mass="0.5"/>
      <body name="left" pos="-0.045 0 -0.07">
        <joint name="left" type="slide" axis="1 0 0" range="0 0.04" armature="0.1"/>
        <geom size="0.005 0.015 0.05" mass="0.05" priority="1" friction="0.9"/>
      </body>
      <body name="right" pos="0.045 0 -0.07">
        <joint name="right" type="slide" axis="-1 0 0" range="0 0.04" armature="0.1"/>
        <geom size="0.005 0.015 0.05" mass="0.05" priority="1" friction="0.9"/>
      </body>
    </body>
    <body name="block" pos="0 0 0.03"><freejoint/><geom size="0.02 0.02 0.03" mass="0.2" friction="0.1"/></body>
  </worldbody>
  <tendon><fixed name="split"><joint joint="left" coef="0.5"/><joint joint="right" coef="0.5"/></fixed></tendon>
  <equality><joint joint1="left" joint2="right"/></equality>
  <actuator>
    <general name="grip" tendon="split" ctrlrange="0 255" forcerange="-5 12" gainprm="0.157" biastype="affine" biasprm="0 -1000 -40"/>
    <position name="lift" joint="lift" kp="2000" kv="100" timeconst="0.3"/>
  </actuator>
  <keyframe><key name="closing" ctrl="255 0"/></keyframe>
</mujoco>
