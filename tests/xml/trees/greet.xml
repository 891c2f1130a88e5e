<root BTCPP_format="4">
  <BehaviorTree ID="Greet">
    <Wave _onSuccess="visits += 1"/>
  </BehaviorTree>
</root>
