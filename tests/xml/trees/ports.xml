<root BTCPP_format="4">
  <BehaviorTree ID="literals">
    <Sequence>
      <Show flag="TRUE" real=".5" list="1;2;" address="10.0.0.1" type=""/>
      <Show flag="" real="1e3" list="7"/>
      <Show address="nowhere"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="follows">
    <Watch value="{value}" extra="{extra}" copy="{copy}"/>
  </BehaviorTree>
  <BehaviorTree ID="converts">
    <Watch value="{source}" copy="{small}"/>
  </BehaviorTree>
  <BehaviorTree ID="moves">
    <Sequence>
      <Stamp parcel="{parcel}"/>
      <Stamp parcel="{parcel}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="keeps">
    <Sequence>
      <Count label="{label}"/>
      <SubTree ID="counts"/>
      <SubTree ID="counts"/>
      <Count label="b" _skipIf="label == 'a'"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="counts">
    <Count label="sub"/>
  </BehaviorTree>
</root>
