<root BTCPP_format="4" main_tree_to_execute="open door">
  <BehaviorTree ID="open door">
    <Rounds limit="3">
      <Action ID="push-door" force="{force}" type="gentle" angles="0.5;1" opened="{open}" _skipIf="force > MOST"/>
      <RunOnce then_skip="{open}"><Report what="{@open}" level="{force}"/></RunOnce>
    </Rounds>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="push-door">
      <input_port name="force" type="double"/>
      <input_port name="angles" type="std::vector&lt;double&gt;"/>
      <input_port name="tries" type="unsigned int" default="2"/>
      <input_port name="patience" type="std::chrono::milliseconds" default="20">How long to
        wait, if &lt;b&gt;stuck&#x202E;.</input_port>
      <input_port name="door" type="house::Door" default="{door}"/>
      <input_port name="frame" type="house::Door_&lt;std::allocator&lt;void&gt; &gt;"/>
      <input_port name="hatch" type="ship::Door"/>
      <input_port name="limit" type="double" default="{force}"/>
      <output_port name="opened" type="bool"/>
    </Action>
  </TreeNodesModel>
</root>
