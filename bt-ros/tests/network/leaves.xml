<root BTCPP_format="4">
  <BehaviorTree ID="Leaves">
    <Sequence>
      <CountTo server_name="count" server_timeout="60000" wait_for_service_timeout="60000"
        goal="3" result="{total}" feedback="{at}"/>
      <Sum service_name="/add" server_timeout="60000" wait_for_service_timeout="60000"
        request="{terms}" response="{sum}"/>
      <Say topic_name="said" message="{greeting}"/>
      <Hear topic_name="said" latest="true" message="{heard}"/>
    </Sequence>
  </BehaviorTree>
</root>
