<root BTCPP_format="4">
  <BehaviorTree ID="Steady">
    <ReactiveSequence>
      <ScriptCondition code="mode == 'cruise' && 0 < speed <= 2"/>
      <Switch2 variable="{mode}" case_1="1" case_2="cruise">
        <AlwaysFailure/>
        <Cruise route="{route}" speed="{speed}"/>
        <AlwaysFailure/>
      </Switch2>
    </ReactiveSequence>
  </BehaviorTree>
</root>
