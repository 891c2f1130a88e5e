<root BTCPP_format="4">
  <BehaviorTree ID="division_is_real_and_products_bind_tighter">
    <Sequence>
      <ScriptCondition code="7 / 2 == 3.5"/>
      <ScriptCondition code="2 + 3 * 4 - -1 == 15"/>
      <ScriptCondition code="0.1 + 0.2 == 0.3"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="comparisons_chain">
    <Sequence>
      <ScriptCondition code="1 < 2 <= 2 != 3"/>
      <Inverter>
        <ScriptCondition code="3 > 2 > 2"/>
      </Inverter>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="bits_and_truths">
    <ScriptCondition code="(6 & 3 | 8 ^ 1) == 11 && ~0 == -1 && !(false || 0)"/>
  </BehaviorTree>
  <BehaviorTree ID="text_is_joined">
    <Sequence>
      <Script code="n := 2; s := 'a' .. n .. '-' .. (n + 1); s += '!'"/>
      <Say text="{s}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="an_assignment_has_a_value">
    <Sequence>
      <Script code="a := 'x'; b := a .. (a := 'y'); c := a == 'y' ? b : 'no'"/>
      <Say text="{c}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="a_key_that_is_not_set_fails_the_script">
    <Fallback>
      <Script code="a := unknown + 1"/>
      <Play id="a" _skipIf="unknown > 1"/>
      <Play id="b" _onSuccess="a := unknown"/>
      <Play id="c"/>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="a_key_can_be_unset">
    <Sequence>
      <Script code="a := 1"/>
      <UnsetBlackboard key="a"/>
      <ScriptCondition code="a == 1"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="arithmetic">
    <Script code="small = small * factor; big = big * big * big; ratio := 1 / 0"/>
  </BehaviorTree>
  <BehaviorTree ID="types">
    <Script code="whole := 1; real := whole + 1; truth := whole > 0; text := 'a'; limit := LIMIT"/>
  </BehaviorTree>
  <BehaviorTree ID="constants">
    <Sequence>
      <ScriptCondition code="count < LIMIT && light == RED"/>
      <Script code="before := light; light := count > 0 ? GREEN : RED"/>
      <ScriptCondition code="before != light"/>
    </Sequence>
  </BehaviorTree>
</root>
