<root BTCPP_format="4">
  <BehaviorTree ID="decided">
    <ReactiveFallback><Play id="a" script="FSF"/><Play id="h" script="HHS"/></ReactiveFallback>
  </BehaviorTree>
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
</root>
