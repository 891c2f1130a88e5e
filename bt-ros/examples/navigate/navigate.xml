<root BTCPP_format="4">
  <BehaviorTree ID="Navigate">
    <Sequence>
      <RecoveryNode number_of_retries="2">
        <Sequence>
          <ComputePath goal="{goal}" path="{path}"/>
          <FollowPath path="{path}" error_code_id="{error}" server_timeout="5000"/>
        </Sequence>
        <ClearCostmap service_name="costmap/clear" server_timeout="5000"/>
      </RecoveryNode>
      <GetPosition topic_name="position" message="{position}"/>
    </Sequence>
  </BehaviorTree>
</root>
