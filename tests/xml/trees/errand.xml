<?xml version="1.0"?>
<root BTCPP_format="4">
  <include path="parts/old.xml"/>
  <BehaviorTree ID="Errand">
    <Sequence name="the &quot;errand&quot;">
      <Script code="trips += 1"/>
      <SubTree ID="Fetch it" what="{item}"/>
      <Timeout msec="900"><Sleep name="rest" msec="300"/></Timeout>
      <Dock/>
    </Sequence>
  </BehaviorTree>
</root>
