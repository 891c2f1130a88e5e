<root BTCPP_format="4">
  <BehaviorTree ID="constants">
    <ReactiveSequence>
      <SubTree ID="drive"/>
      <SubTree ID="optional"/>
      <SubTree ID="endless" speed="slow"/>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="order"><Sequence><Sleep msec="900"/><Say after="b" text="a"/></Sequence></BehaviorTree>
  <BehaviorTree ID="drive"><Say text="{speed}"/></BehaviorTree>
  <BehaviorTree ID="optional">
    <Fallback><Say text="{note}"/><Script code="note := 'none'"/></Fallback>
  </BehaviorTree>
  <BehaviorTree ID="endless">
    <KeepRunningUntilFailure><Say text="{speed}" after="!"/></KeepRunningUntilFailure>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="drive"><input_port name="speed" default="slow"/></SubTree>
  </TreeNodesModel>
</root>
