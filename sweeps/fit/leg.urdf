<?xml version="1.0"?>
<!-- A two-link leg that hangs from a test stand. -->
<robot name="leg">
  <link name="stand"/>
  <link name="thigh">
    <inertial>
      <origin xyz="0 0 -0.1"/>
      <mass value="1.2"/>
      <inertia ixx="0.007" iyy="0.007" izz="0.0006" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="shin">
    <inertial>
      <origin xyz="0 0 -0.12"/>
      <mass value="0.5"/>
      <inertia ixx="0.003" iyy="0.003" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="hip" type="revolute">
    <parent link="stand"/>
    <child link="thigh"/>
    <origin xyz="0 0 1"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.8" upper="2.8" effort="60" velocity="60"/>
  </joint>
  <joint name="knee" type="revolute">
    <parent link="thigh"/>
    <child link="shin"/>
    <origin xyz="0 0 -0.25"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.8" upper="2.8" effort="60" velocity="60"/>
  </joint>
</robot>
