<root BTCPP_format="4">
  <BehaviorTree ID="disarmed">
    <Sequence>
      <Script code="armed := false; mode := 'dock'"/>
      <Job name="wait"/>
      <Precondition if="armed" else="SUCCESS"><Job name="fire"/></Precondition>
      <Job name="aim" _skipIf="!armed"/>
      <Switch2 variable="{mode}" case_1="roam" case_2="dock">
        <Job name="roam"/>
        <Job name="dock"/>
        <Job name="idle"/>
      </Switch2>
      <SubTree ID="horn" loud="false"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="horn">
    <Job name="honk" _skipIf="!loud"/>
  </BehaviorTree>

  <BehaviorTree ID="planned">
    <Sequence>
      <Plan name="plan" goal="{goal}" path="{path}"/>
      <Follow path="{path}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="hopeful">
    <Sequence>
      <ForceSuccess name="tried"><Plan goal="{goal}" path="{path}"/></ForceSuccess>
      <Follow name="follow" path="{path}"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="navigate">
    <RecoveryNode number_of_retries="2">
      <PipelineSequence>
        <RateController hz="1"><Job name="plan"/></RateController>
        <SingleTrigger><Job name="drive"/></SingleTrigger>
      </PipelineSequence>
      <RoundRobin wrap_around="true">
        <Job name="spin"/>
        <Job name="back up"/>
      </RoundRobin>
    </RecoveryNode>
  </BehaviorTree>
  <BehaviorTree ID="persist">
    <Sequence>
      <Script code="next := 1"/>
      <PersistentSequence current_child_idx="{next}">
        <Job name="first"/>
        <Job name="second"/>
        <Job name="third"/>
      </PersistentSequence>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="calling">
    <Sequence>
      <Job name="first"/>
      <ForceSuccess><Call name="read" host="127.0.0.1"/></ForceSuccess>
      <Fallback>
        <Call name="misspelt" host="127.0.0"/>
        <Call name="defaulted"/>
      </Fallback>
    </Sequence>
  </BehaviorTree>
</root>
