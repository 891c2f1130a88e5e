<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Finally>
      <Sequence>
        <AlwaysSuccess name="claim"/>
        <Sleep msec="500"/>
      </Sequence>
      <Release/>
    </Finally>
  </BehaviorTree>
</root>
