<root BTCPP_format="4">
  <BehaviorTree ID="constants">
    <ReactiveSequence>
      <SubTree ID="drive"/>
      <SubTree ID="optional" note="old"/>
      <SubTree ID="endless" speed="fast"/>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="order"><Sequence><Say text="a" after="b"/><Sleep msec="900"/></Sequence></BehaviorTree>
  <BehaviorTree ID="drive"><Say text="{speed}"/></BehaviorTree>
  <BehaviorTree ID="optional">
    <Fallback><Say text="{note}"/><Script code="note := 'none'"/></Fallback>
  </BehaviorTree>
  <BehaviorTree ID="endless">
    <KeepRunningUntilFailure><Say text="{speed}" after="!"/></KeepRunningUntilFailure>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="drive"><input_port name="speed" default="fast"/></SubTree>
  </TreeNodesModel>
</root>
