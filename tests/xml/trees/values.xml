<root BTCPP_format="4">
  <BehaviorTree ID="numbers">
    <Sequence>
      <Script code="a := 10; b := 9; speed := 0
                    speed := 0.5; next := id + 1; bit := 0xFFFFFFFFFFFFFFFF &amp; 1"/>
      <Say text="{a}"/>
      <Say text="{b}"/>
      <ScriptCondition code="a > b &amp;&amp; heat == 36.6"/>
      <Switch2 variable="{id}" case_1="9007199254740992" case_2="9007199254740993">
        <AlwaysFailure/><AlwaysSuccess/><AlwaysFailure/>
      </Switch2>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="writers">
    <Sequence>
      <Narrow whole_out="{code}" real_out="{place}" text_out="{mode}"/>
      <Wide whole_out="{code}" real_out="{place}"/>
      <Say text="{mode}"/>
      <Fallback><AlwaysSuccess/><Narrow mode="{mode}"/></Fallback>
      <SubTree ID="readers" room="007" place="48.123456789"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="readers">
    <Sequence>
      <Narrow whole="{room}" real="{place}"/>
      <Wide real="{place}"/>
      <Say text="{room}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="names">
    <Sequence>
      <Script code="mode := GoHome; colour := GREEN; word := '5 '"/>
      <ScriptCondition code="mode != Idle &amp;&amp; mode == GO_HOME"/>
      <Switch2 variable="{mode}" case_1="Idle" case_2="GO_HOME"><AlwaysFailure/><Say text="{mode}"/><AlwaysFailure/></Switch2>
      <Switch2 variable="{colour}" case_1="RED" case_2="GREEN"><AlwaysFailure/><Say text="RED"/><AlwaysFailure/></Switch2>
      <Switch2 variable="{word}" case_1="5" case_2="5 "><AlwaysFailure/><AlwaysSuccess/><AlwaysFailure/></Switch2>
      <BlackboardCheckInt value_A="{colour}" value_B="1" return_on_mismatch="SUCCESS"><AlwaysFailure/></BlackboardCheckInt>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="ports">
    <Call mode="idle" colour="RED" pause="0.5" timeout="2s" words='json:["a;b", "c"]' _onFailure="tries := 1"/>
  </BehaviorTree>
</root>
