<root BTCPP_format="4">
  <BehaviorTree ID="Deliver">
    <Sequence>
      <IsCharged/>
      <Plan goal="{goal}" route="{route}"/>
      <Follow route="{route}" speed="0.4" _onSuccess="arrived := true"/>
    </Sequence>
  </BehaviorTree>
</root>
