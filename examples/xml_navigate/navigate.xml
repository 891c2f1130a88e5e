<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Navigate">
  <BehaviorTree ID="Navigate">
    <RecoveryNode name="navigate, or recover" number_of_retries="6">
      <PipelineSequence name="navigate with replanning">
        <ChoosePace cruise_ms="300" approach_ms="500" step_ms="{step_ms}"/>
        <RateController hz="1">
          <SubTree ID="Plan" name="plan" goal="{goal}" failed="{planner_failed}"/>
        </RateController>
        <RecoveryNode name="follow" number_of_retries="1">
          <Drive step_ms="{step_ms}"
                 _onSuccess="controller_failed := false"
                 _onFailure="controller_failed := true"
                 _onHalted="controller_failed := false"/>
          <ClearCostmap which="local" _failureIf="!controller_failed"/>
        </RecoveryNode>
      </PipelineSequence>
      <Precondition name="would a recovery help?" if="controller_failed || planner_failed">
        <SubTree ID="Recover" name="recover"/>
      </Precondition>
    </RecoveryNode>
  </BehaviorTree>

  <BehaviorTree ID="Plan">
    <RecoveryNode number_of_retries="1">
      <Fallback>
        <ReactiveSequence name="the path will do">
          <Inverter><GoalWasUpdated/></Inverter>
          <GoalIsNearby/>
          <TruncatePath/>
          <PathIsValid/>
        </ReactiveSequence>
        <PlanPath goal="{goal}" _onSuccess="failed := false" _onFailure="failed := true"/>
      </Fallback>
      <ClearCostmap which="global" _failureIf="!failed"/>
    </RecoveryNode>
  </BehaviorTree>

  <BehaviorTree ID="Recover">
    <ReactiveFallback>
      <GoalWasUpdated/>
      <RoundRobin name="recoveries" wrap_around="false">
        <Sequence name="clear costmaps">
          <ClearCostmap which="local"/>
          <ClearCostmap which="global"/>
        </Sequence>
        <Sequence name="spin">
          <Say text="spins"/>
          <Sleep msec="1000"/>
        </Sequence>
        <Sequence name="wait">
          <Say text="waits"/>
          <Sleep msec="5000"/>
        </Sequence>
        <Sequence name="back up">
          <Say text="backs up"/>
          <Delay delay_msec="2000"><StepBack/></Delay>
        </Sequence>
      </RoundRobin>
    </ReactiveFallback>
  </BehaviorTree>
</root>
