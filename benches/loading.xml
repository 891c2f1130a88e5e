<root BTCPP_format="4">
  <BehaviorTree ID="Chores">
    <Sequence>
      <Fallback>
        <Sequence><Work/><Work/></Sequence>
        <Work/>
      </Fallback>
      <Sequence><Work/><Work/></Sequence>
    </Sequence>
  </BehaviorTree>
</root>
