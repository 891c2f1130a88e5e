<root BTCPP_format="4">
  <BehaviorTree ID="rate">
    <PipelineSequence>
      <RateController hz="4" _skipIf="stop"><Play id="plan" _onSuccess="stop := true"/></RateController>
      <Play id="follow" script="RRRSR" _onStart="goals += 1" _onSuccess="stop := false"/>
    </PipelineSequence>
  </BehaviorTree>
  <BehaviorTree ID="round">
    <RoundRobin wrap_around=""><Play id="a" _onlyIf="false"/><Play id="b"/><Play id="c"/></RoundRobin>
  </BehaviorTree>
  <BehaviorTree ID="wraps">
    <RoundRobin><Play id="b"/><Play id="c"/></RoundRobin>
  </BehaviorTree>
  <BehaviorTree ID="others">
    <PersistentSequence current_child_idx="{at}">
      <Play id="a"/>
      <NonblockingSequence>
        <Play id="b" script="R"/>
        <SingleTrigger><Play id="c"/></SingleTrigger>
      </NonblockingSequence>
    </PersistentSequence>
  </BehaviorTree>
  <BehaviorTree ID="skips">
    <Fallback>
      <RecoveryNode><Play id="a" _skipIf="true"/><Play id="b"/></RecoveryNode>
      <Forward><Play id="c" _skipIf="true"/></Forward>
      <PersistentSequence current_child_idx="{at}"><Say text="{at}"/><Say text="{at}"/></PersistentSequence>
    </Fallback>
  </BehaviorTree>
</root>
