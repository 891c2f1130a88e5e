<root BTCPP_format="4">
  <BehaviorTree ID="decided">
    <ReactiveFallback><Play id="a" script="FSF"/><Play id="h" script="HHS"/></ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="checked">
    <Sequence>
      <Script code="n := 0"/>
      <ReactiveSequence><Script code="n += 1"/><ScriptCondition code="n != 2"/><SubTree ID="holder"/></ReactiveSequence>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="holder"><Play id="h" script="HHR"/></BehaviorTree>
  <BehaviorTree ID="displaced">
    <ReactiveSequence><Play id="a" script="SRF"/><Play id="h" script="HHR"/></ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="finally">
    <Finally><Play id="a" script="SSF" _skipIf="n == 3" _post="n += 1"/><Play id="c" script="SFS"/></Finally>
  </BehaviorTree>
  <BehaviorTree ID="one_tick">
    <Timeout msec="50"><Finally><Play id="a" script="R"/><Play id="c" script="RHR"/></Finally></Timeout>
  </BehaviorTree>
  <BehaviorTree ID="grace">
    <Timeout msec="50">
      <Finally halt_timeout_msec="150"><Play id="a" script="R"/><Sequence><Play id="c"/><Sleep msec="900"/></Sequence></Finally>
    </Timeout>
  </BehaviorTree>
  <BehaviorTree ID="catch">
    <ReactiveSequence>
      <Play id="g" script="SFSSF"/>
      <TryCatch catch_on_halt="true"><Play id="a" script="RS"/><Play id="b" script="HHHR"/><Play id="c" script="HHRR"/></TryCatch>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="switch">
    <Parallel>
      <Switch2 variable="{n}" case_1="1" case_2="2"><Play id="a" script="R"/><Play id="b" script="R"/><Play id="h" script="HHHR"/></Switch2>
      <Repeat num_cycles="-1"><AsyncSequence><Script code="n := 1"/><Script code="n := 2"/><Sleep msec="900"/></AsyncSequence></Repeat>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="instant_switch">
    <ReactiveFallback><Switch2 variable="{n}" case_1="1" case_2="2"><AlwaysSuccess/><AlwaysSuccess/><AlwaysFailure/></Switch2><Play id="a"/></ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="while_do_else">
    <WhileDoElse><Play id="c" script="SFS"/><Play id="h" script="HHR"/><Play id="b" script="R"/></WhileDoElse>
  </BehaviorTree>
</root>
