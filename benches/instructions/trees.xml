<root BTCPP_format="4">
  <BehaviorTree ID="Arm">
    <ForceSuccess>
      <Sequence>
        <Fallback>
          <IsLocated/>
          <Move ticks="4"/>
        </Fallback>
        <SubTree ID="Grasp"/>
        <Move ticks="20"/>
        <Move ticks="3"/>
      </Sequence>
    </ForceSuccess>
  </BehaviorTree>
  <BehaviorTree ID="Grasp">
    <Sequence>
      <Move ticks="2"/>
      <Move ticks="15"/>
      <Move ticks="8"/>
      <Close/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Sentry">
    <ReactiveFallback>
      <ReactiveSequence>
        <SeesEnemy/>
        <Move ticks="5"/>
      </ReactiveSequence>
      <Parallel success_count="2" failure_count="1">
        <Move ticks="7"/>
        <Sequence>
          <Move ticks="3"/>
          <Move ticks="9"/>
        </Sequence>
      </Parallel>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="Carry">
    <Sequence>
      <Measure ticks="{length}"/>
      <Move ticks="{length}"/>
      <Move ticks="6"/>
      <Move ticks="{length}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Count">
    <Sequence>
      <Script code="laps := 0"/>
      <Repeat num_cycles="4">
        <ReactiveSequence>
          <ScriptCondition code="laps &lt; 3"/>
          <Move ticks="8" _onSuccess="laps += 1"/>
        </ReactiveSequence>
      </Repeat>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Navigate">
    <RecoveryNode number_of_retries="2">
      <PipelineSequence>
        <RateController hz="10"><Measure ticks="{length}"/></RateController>
        <Move ticks="40"/>
      </PipelineSequence>
      <Move ticks="{length}"/>
    </RecoveryNode>
  </BehaviorTree>
</root>
