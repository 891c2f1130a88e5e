<root BTCPP_format="4">
  <BehaviorTree ID="both_sides">
    <Sequence>
      <Script code="a := true"/>
      <Fallback><ScriptCondition code="a || late"/><Fire name="fire"/></Fallback>
      <Script code="late := true"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="latch">
    <Sequence><Fire name="fire" _skipIf="done"/><Script code="done := true"/><AlwaysFailure/></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="taken">
    <Sequence><Script code="n := 1"/><Take name="take" n="{n}"/><Small name="fire" n="{n}"/></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="narrow">
    <Sequence>
      <Script code="fine := 200; big := 300"/>
      <Small name="small" n="{fine}"/>
      <Fallback><Script code="small := big"/><Fire name="fire"/></Fallback>
      <Small name="large" n="{big}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="texts">
    <Sequence>
      <SetBlackboard output_key="a" value="007"/>
      <SetBlackboard output_key="b" value="7"/>
      <SetBlackboard output_key="mode" value="dock"/>
      <ScriptCondition code="a != b &amp;&amp; a &lt; b &amp;&amp; mode == Dock &amp;&amp; mode != 'Roam'"/>
      <Switch2 variable="{a}" case_1="8" case_2="7"><AlwaysFailure/><Fire name="fire"/><AlwaysFailure/></Switch2>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="counts">
    <Sequence>
      <Script code="rounds := 3; retries := 2"/>
      <Repeat num_cycles="{rounds}"><Fire name="fire"/></Repeat>
      <RecoveryNode number_of_retries="{retries}">
        <Inverter><Fire name="task"/></Inverter>
        <AlwaysSuccess/>
      </RecoveryNode>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="nav2">
    <Sequence>
      <Script code="next := 0; off := true"/>
      <PersistentSequence current_child_idx="{next}">
        <AlwaysSuccess/>
        <Fire name="fire" _skipIf="next != 1"/>
      </PersistentSequence>
      <RecoveryNode number_of_retries="1">
        <Inverter><Fire name="task"/></Inverter>
        <SingleTrigger><Fire name="skipped" _skipIf="off"/></SingleTrigger>
      </RecoveryNode>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="conditions">
    <Sequence>
      <Fire name="fire" _while="ok"/>
      <Precondition name="pre" if="ok" else="SUCCESS"><Fire name="within"/></Precondition>
      <Fire name="after"/>
    </Sequence>
  </BehaviorTree>
</root>
