<root BTCPP_format="4">
  <BehaviorTree ID="parallel">
    <Parallel success_count="3" failure_count="2">
      <Play id="a" script="RF"/>
      <Play id="b"/>
      <Sequence>
        <RateController hz="1"><Play id="c" script="RS" _skipIf="false"/></RateController>
        <RecoveryNode number_of_retries="2">
          <Play id="d" script="RFRS" _skipIf="false"/>
          <RoundRobin wrap_around="true"><Play id="e" script="RF"/><Play id="f" script="RS"/></RoundRobin>
        </RecoveryNode>
      </Sequence>
      <Parallel>
        <Play id="g" script="RS"/>
        <PipelineSequence>
          <RateController hz="0.5"><Play id="h" script="RS" _skipIf="false"/></RateController>
          <Play id="i" script="RRRS" _skipIf="false"/>
        </PipelineSequence>
      </Parallel>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="reactive">
    <ReactiveFallback>
      <ReactiveSequence><Play id="a" script="FFSSFFFFFF"/><Timeout msec="900"><Play id="b" script="R"/></Timeout></ReactiveSequence>
      <ReactiveSequence>
        <ScriptCondition code="true"/>
        <Repeat num_cycles="2"><SubTree ID="guarded"/></Repeat>
      </ReactiveSequence>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="guarded">
    <ReactiveSequence><Play id="c" script="SSSRS"/><Play id="d" script="RRRS"/></ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="branches">
    <Sequence>
      <Script code="mode := 'one'"/>
      <Switch2 variable="{mode}" case_1="one" case_2="two">
        <TryCatch catch_on_halt="true"><Play id="a" script="RS"/><Play id="b" script="RF"/><Play id="c" script="RS"/></TryCatch>
        <AlwaysSuccess/>
        <AlwaysFailure/>
      </Switch2>
    </Sequence>
  </BehaviorTree>
</root>
