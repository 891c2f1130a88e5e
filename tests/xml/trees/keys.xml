<root BTCPP_format="4">
  <BehaviorTree ID="scopes">
    <Sequence>
      <SubTree ID="tally" label="a" total="{whole}"/>
      <SubTree ID="tally" total="{real}"/>
      <SubTree ID="outer" total="{real}"/>
      <SubTree ID="outer" total="{whole}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="outer">
    <SubTree ID="tally" label="b" _autoremap="true"/>
  </BehaviorTree>
  <BehaviorTree ID="tally">
    <Sequence>
      <Fallback>
        <Script code="_runs += 1"/>
        <Script code="_runs := 1"/>
      </Fallback>
      <Script code="total += _runs; @lastLabel := label; _line := label .. _runs"/>
      <Say text="{_line}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="parameters">
    <Sequence>
      <Say text="{goal}"/>
      <Script code="goal := 'changed'"/>
      <SubTree ID="far"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="far">
    <IsFar/>
  </BehaviorTree>
  <BehaviorTree ID="queues">
    <LoopDouble queue="{queue}" value="{item}">
      <Say text="{item}"/>
    </LoopDouble>
  </BehaviorTree>
  <BehaviorTree ID="constants">
    <Sequence>
      <SetBlackboard output_key="pause" value="100"/>
      <SetBlackboard output_key="{copy}" value="{pause}"/>
      <Sleep msec="{pause}"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="tally"><input_port name="label" default="c"/></SubTree>
  </TreeNodesModel>
</root>
