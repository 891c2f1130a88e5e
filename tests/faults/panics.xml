<root BTCPP_format="4">
  <BehaviorTree ID="motors">
    <Both>
      <ReactiveFallback>
        <Sequence>
          <Sometimes/>
          <Parallel><Motor/><Motor/></Parallel>
        </Sequence>
        <Parallel><Motor/><Motor/></Parallel>
      </ReactiveFallback>
      <Motor/>
    </Both>
  </BehaviorTree>
</root>
