<root BTCPP_format="4">
  <BehaviorTree ID="fetch">
    <Sequence name="all">
      <Fallback>
        <Script name="reset" code="tries := 0"/>
        <Say name="complain" text="no"/>
      </Fallback>
      <RetryUntilSuccessful name="attempts" num_attempts="20">
        <SubTree ID="grasp" name="pick" force="{force}" _skipIf="is_loaded"/>
      </RetryUntilSuccessful>
      <RunOnce name="greeting"><Say name="hello" text="hello"/></RunOnce>
      <Timeout name="limit" msec="{patience}"><Play name="carry" id="c"/></Timeout>
      <Play name="release" id="r"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="grasp">
    <Sequence>
      <Play name="close" id="g"/>
      <ScriptCondition name="holding?" code="force > 1"/>
    </Sequence>
  </BehaviorTree>
</root>
