<root BTCPP_format="4">
  <BehaviorTree ID="before">
    <Sequence>
      <Script code="site := 'mill'"/>
      <SubTree ID="visit" name="first" guest="ann"/>
      <AsyncSequence>
        <Play id="a"/>
        <Play id="b"/>
      </AsyncSequence>
      <ParallelAll name="both">
        <Play id="c"/>
        <Play id="d" script="RS"/>
      </ParallelAll>
      <Say text="{site}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="after">
    <Sequence>
      <SubTree ID="visit" name="new" guest="bob"/>
      <Script code="added := 'text'"/>
      <Script code="site := 'mill'"/>
      <SubTree ID="visit" name="first" guest="cy"/>
      <AsyncSequence>
        <Play id="new"/>
        <Play id="a"/>
        <Play id="b"/>
      </AsyncSequence>
      <ParallelAll name="both">
        <Play id="d" script="RS"/>
        <Play id="c"/>
      </ParallelAll>
      <Say text="{site}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="visit">
    <Sequence>
      <Script code="line := 'bye ' .. guest"/>
      <Play id="knock" script="RS"/>
      <Say text="{line}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="tuned"><SubTree ID="drive" speed="fast"/></BehaviorTree>
  <BehaviorTree ID="retuned"><SubTree ID="drive" speed="slow"/></BehaviorTree>
  <BehaviorTree ID="drive"><Say text="{speed}"/></BehaviorTree>
  <BehaviorTree ID="kept">
    <Sequence>
      <Count/>
      <Call number="{number}"/>
    </Sequence>
  </BehaviorTree>
</root>
