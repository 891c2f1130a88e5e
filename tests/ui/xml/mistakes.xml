<root BTCPP_format="4">
  <BehaviorTree ID="unknown_port">
    <Drive gaol="{goal}"/>
  </BehaviorTree>
  <BehaviorTree ID="missing_input">
    <Drive gear="2"/>
  </BehaviorTree>
  <BehaviorTree ID="bad_literal">
    <Drive goal="{goal}" gear="256"/>
  </BehaviorTree>
  <BehaviorTree ID="literal_without_from_str">
    <Drive goal="1;2"/>
  </BehaviorTree>
  <BehaviorTree ID="literal_output">
    <Drive goal="{goal}" distance="far"/>
  </BehaviorTree>
  <BehaviorTree ID="two_types">
    <Sequence>
      <Drive goal="{goal}"/>
      <Drive goal="{other}" distance="{goal}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="bad_constant">
    <Sequence>
      <SetBlackboard output_key="gear" value="high"/>
      <Drive goal="{goal}" gear="{gear}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="script_on_a_struct">
    <Drive goal="{goal}" _skipIf="goal > 1"/>
  </BehaviorTree>
  <BehaviorTree ID="children_of_a_control">
    <RecoveryNode><AlwaysSuccess/></RecoveryNode>
  </BehaviorTree>
  <BehaviorTree ID="unread_output">
    <SubTree ID="inner" goal="{goal}"/>
  </BehaviorTree>
  <BehaviorTree ID="comparison_for_an_assignment">
    <AlwaysSuccess _onFailure="done==false"/>
  </BehaviorTree>
  <BehaviorTree ID="misspelt_built_in">
    <Sequnce><AlwaysSuccess/></Sequnce>
  </BehaviorTree>
  <BehaviorTree ID="missing_subtree">
    <SubTree ID="iner"/>
  </BehaviorTree>
  <BehaviorTree ID="broken_script">
    <Script code="goal := 1 +"/>
  </BehaviorTree>
  <BehaviorTree ID="not_in_scope">
    <Sequence><Fly to="{a}"/><Fly to="b"/></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="id_that_is_no_name">
    <Action ID="open door"/>
  </BehaviorTree>
  <BehaviorTree ID="not_an_action">
    <Sequence><RoundRobin/><RoundRobin wrap_around="true"/></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="not_derived">
    <Pose x="{x}"/>
  </BehaviorTree>
  <BehaviorTree ID="default_of_another_type">
    <Sequence><Drive goal="{goal}"/><Dock/></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="inner">
    <Drive goal="{goal}" distance="{travelled}"/>
  </BehaviorTree>
</root>
