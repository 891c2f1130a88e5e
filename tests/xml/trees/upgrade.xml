<root BTCPP_format="4">
  <BehaviorTree ID="upgrade">
    <Sequence>
      <Script code="count := 9; total := big + 1"/>
      <Say text="{count}"/>
      <Sequence>
        <RecoveryNode number_of_retries="3">
          <PipelineSequence _skipIf="big == 0">
            <RateController hz="0.1"><Play id="plan"/></RateController>
            <ReactiveSequence><Play id="check"/><Play id="follow" script="RFRRS"/></ReactiveSequence>
          </PipelineSequence>
          <RoundRobin wrap_around="true"><Play id="spin"/><Play id="wait"/></RoundRobin>
        </RecoveryNode>
      </Sequence>
      <Play id="done" _skipIf="count >= 10"/>
    </Sequence>
  </BehaviorTree>
</root>
