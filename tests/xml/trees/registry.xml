<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <IsEarly/>
      <Wave/>
      <Script code="laps := LAPS"/>
      <Say text="{laps}"/>
      <Timeout msec="500"><SubTree ID="Home"/></Timeout>
      <Play id="a"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Home"><Dock/></BehaviorTree>
</root>
