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
  <BehaviorTree ID="copies">
    <Sequence>
      <Script code="first := 0.5; second := 0.5"/>
      <ForceSuccess><Script code="first = id"/></ForceSuccess>
      <SetBlackboard output_key="second" value="{id}"/>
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
  <BehaviorTree ID="orders">
    <Sequence>
      <Script code="mode := GoHome"/>
      <ScriptCondition code="mode == GoHome &amp;&amp; mode >= GoHome &amp;&amp; 'Idle' &lt; mode"/>
      <SubTree ID="given" colour="GREEN" room="007" version="1.10" pause="-1"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="given">
    <Sequence>
      <ScriptCondition code="colour == GREEN &amp;&amp; colour != RED &amp;&amp; colour > 1"/>
      <Switch2 variable="{colour}" case_1="1" case_2="2"><AlwaysFailure/><Say text="{colour}"/><AlwaysFailure/></Switch2>
      <Switch2 variable="{colour}" case_1="green" case_2="7"><AlwaysFailure/><AlwaysFailure/><AlwaysSuccess/></Switch2>
      <Script code="seen := 2; less := 1; word := 'GREEN'"/>
      <ScriptCondition code="colour == seen &amp;&amp; less != colour &amp;&amp; less &lt; colour &amp;&amp; word == colour"/>
      <Switch2 variable="{colour}" case_1="{less}" case_2="{seen}"><AlwaysFailure/><AlwaysSuccess/><AlwaysFailure/></Switch2>
      <Switch2 variable="{seen}" case_1="{less}" case_2="{colour}"><AlwaysFailure/><AlwaysSuccess/><AlwaysFailure/></Switch2>
      <Say text="{room}" _skipIf="room != 7"/>
      <Say text="{version}" _skipIf="version > 1.2"/>
      <Sleep msec="{pause}" _skipIf="pause &lt; 0"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="singles">
    <Sequence>
      <Script code="peak := 0.0; peak = heat; one := 1; sum := one + 9007199254740992"/>
      <ScriptCondition code="-heat == -36.6 &amp;&amp; heat * 2 >= 73.2 &amp;&amp; peak == 36.6"/>
      <Say text="{sum}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="widening"><Script code="peak = heat"/></BehaviorTree>
  <BehaviorTree ID="spares">
    <Sequence>
      <Narrow whole_out="{half}" real_out="{mixed}"/>
      <Narrow whole_out="{below}" real_out="{single}"/>
      <Narrow whole_out="{small}"/>
      <Wide whole_out="{signs}"/>
      <Wide whole_out="{huge}"/>
      <Unsigned short="{signs}" long="{huge}"/>
      <Unsigned short="{mixed}"/>
      <Narrow real_out="{fine}"/>
      <Narrow real_out="{copy}"/>
      <Script code="half += 0.5; below = -1; small = 200; single = 0.5; fine = 48.123456789; copy = fine"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="ports">
    <Call mode="idle" colour="RED" pause="0.5" timeout="2s" words='json:["a;b", "c"]' _onFailure="tries := 1"/>
  </BehaviorTree>
</root>
