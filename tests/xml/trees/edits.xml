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
  <BehaviorTree ID="tuned">
    <SubTree ID="drive" note="Long enough to push what follows past the part of an element that a drawing shows, which is its first 120 characters." speed="fast"/>
  </BehaviorTree>
  <BehaviorTree ID="retuned">
    <SubTree ID="drive" note="Long enough to push what follows past the part of an element that a drawing shows, which is its first 120 characters." speed="slow"/>
  </BehaviorTree>
  <BehaviorTree ID="drive"><Say text="{speed}" _skipIf="note == ''"/></BehaviorTree>
  <BehaviorTree ID="kept">
    <Sequence>
      <Count/>
      <Call number="{number}"/>
    </Sequence>
  </BehaviorTree>
</root>
