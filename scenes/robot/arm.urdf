<?xml version="1.0"?>
<!-- A desk arm: three hinges, and two fingers that move as one. -->
<robot name="arm">
  <link name="base">
    <collision><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.07" length="0.06"/></geometry></collision>
  </link>

  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/>
    <origin xyz="0 0 0.06"/><axis xyz="0 0 1"/>
    <limit lower="-2.8" upper="2.8" effort="12" velocity="4"/>
  </joint>
  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.04"/><mass value="0.6"/>
      <inertia ixx="0.00056" iyy="0.00056" izz="0.00048" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.04" length="0.08"/></geometry></collision>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/>
    <origin xyz="0 0 0.08" rpy="0 -0.9 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.8" upper="0.9" effort="20" velocity="4"/>
  </joint>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0.125 0 0"/><mass value="0.8"/>
      <inertia ixx="0.00021" iyy="0.0043" izz="0.0043" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.125 0 0"/><geometry><box size="0.25 0.04 0.04"/></geometry></collision>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/>
    <origin xyz="0.25 0 0" rpy="0 1.2 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.2" upper="1" effort="10" velocity="5"/>
    <dynamics damping="0.02"/>
  </joint>
  <link name="forearm">
    <inertial>
      <origin xyz="0.09 0 0"/><mass value="0.45"/>
      <inertia ixx="0.00012" iyy="0.0015" izz="0.0015" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><geometry><mesh filename="package://robot/forearm.obj" scale="0.001 0.001 0.001"/></geometry></collision>
  </link>

  <joint name="grip" type="prismatic">
    <parent link="forearm"/><child link="left_finger"/>
    <origin xyz="0.23 0.008 0"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.03" effort="30" velocity="0.2"/>
  </joint>
  <link name="left_finger">
    <inertial>
      <mass value="0.03"/>
      <inertia ixx="1.3e-6" iyy="1e-5" izz="9.3e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><geometry><box size="0.06 0.01 0.02"/></geometry></collision>
  </link>

  <joint name="grip_twin" type="prismatic">
    <parent link="forearm"/><child link="right_finger"/>
    <origin xyz="0.23 -0.008 0"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.03" effort="30" velocity="0.2"/>
    <mimic joint="grip"/>
  </joint>
  <link name="right_finger">
    <inertial>
      <mass value="0.03"/>
      <inertia ixx="1.3e-6" iyy="1e-5" izz="9.3e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><geometry><box size="0.06 0.01 0.02"/></geometry></collision>
  </link>
</robot>
