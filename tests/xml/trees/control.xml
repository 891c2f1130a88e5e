<root BTCPP_format="4">
  <BehaviorTree ID="a_retry_goes_on_within_the_tick_after_a_child_that_ran">
    <RetryUntilSuccessful num_attempts="3">
      <Play id="a" script="RFFF"/>
    </RetryUntilSuccessful>
  </BehaviorTree>
  <BehaviorTree ID="a_repeat_of_minus_one_never_ends">
    <Repeat num_cycles="-1">
      <Play id="a" script="SRS"/>
    </Repeat>
  </BehaviorTree>
  <BehaviorTree ID="a_count_can_be_a_key">
    <Sequence>
      <Script code="times := 2"/>
      <Repeat num_cycles="{times}">
        <Play id="a"/>
      </Repeat>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="an_async_sequence_yields_after_a_child_that_finished_at_once">
    <AsyncSequence>
      <Play id="a"/>
      <Play id="b" script="RS"/>
      <Play id="c"/>
    </AsyncSequence>
  </BehaviorTree>
  <BehaviorTree ID="an_async_fallback_does_so_after_a_failure">
    <AsyncFallback>
      <Play id="a" script="F"/>
      <Play id="b"/>
    </AsyncFallback>
  </BehaviorTree>
  <BehaviorTree ID="a_sequence_with_memory_keeps_its_place_after_a_failure">
    <SequenceWithMemory>
      <Play id="a"/>
      <Play id="b" script="FS"/>
    </SequenceWithMemory>
  </BehaviorTree>
  <BehaviorTree ID="a_sequence_of_skipped_children_is_skipped">
    <Fallback>
      <Sequence>
        <AlwaysFailure _skipIf="true"/>
        <AlwaysFailure _skipIf="true"/>
      </Sequence>
      <Play id="a"/>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="a_sequence_with_one_child_that_ran_succeeds">
    <Fallback>
      <Sequence>
        <AlwaysFailure _skipIf="true"/>
        <Play id="a" script="RS" _skipIf="false"/>
        <AlwaysFailure _skipIf="true"/>
      </Sequence>
      <Play id="b"/>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="a_skipped_root_succeeds">
    <Inverter>
      <AlwaysFailure _skipIf="true"/>
    </Inverter>
  </BehaviorTree>
  <BehaviorTree ID="a_reactive_sequence_passes_over_a_skipped_child">
    <ReactiveSequence>
      <AlwaysFailure _skipIf="true"/>
      <Play id="a" script="SSF"/>
      <Play id="b" script="R"/>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="a_parallel_fails_at_the_first_failure">
    <Parallel success_count="1">
      <Play id="a" script="R"/>
      <Play id="b" script="RF"/>
      <Play id="c" script="R"/>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="a_parallel_tries_a_skipped_child_again">
    <Parallel success_count="2" _failureIf="late := 0">
      <Play id="a" _skipIf="late == 0"/>
      <Play id="b" script="RRS" _post="late := 1"/>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="parallel_all_waits_for_every_child">
    <ParallelAll>
      <Play id="a" script="F"/>
      <Play id="b" script="RS"/>
    </ParallelAll>
  </BehaviorTree>
  <BehaviorTree ID="if_then_else_stays_with_its_choice">
    <IfThenElse>
      <Play id="c" script="SF"/>
      <Play id="a" script="RS"/>
      <Play id="b"/>
    </IfThenElse>
  </BehaviorTree>
  <BehaviorTree ID="while_do_else_halts_the_other_branch_first">
    <WhileDoElse>
      <Play id="c" script="SRF"/>
      <Play id="a" script="R"/>
      <Play id="b" script="R"/>
    </WhileDoElse>
  </BehaviorTree>
  <BehaviorTree ID="try_catch_cleans_up_and_fails">
    <TryCatch>
      <Play id="a"/>
      <Play id="b" script="FS"/>
      <Play id="c" script="RS"/>
    </TryCatch>
  </BehaviorTree>
  <BehaviorTree ID="try_catch_can_clean_up_on_a_halt">
    <ReactiveSequence>
      <Play id="c" script="SF"/>
      <TryCatch catch_on_halt="true">
        <Play id="a" script="R"/>
        <Play id="b" script="R"/>
      </TryCatch>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="a_switch_follows_a_number">
    <Parallel>
      <Switch2 variable="{gear}" case_1="1" case_2="2.0">
        <Play id="a" script="R"/>
        <Play id="b" script="R"/>
        <Play id="c" script="R"/>
      </Switch2>
      <AsyncSequence>
        <Script code="gear := 1"/>
        <Script code="gear := 2"/>
      </AsyncSequence>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="run_once_is_skipped_afterwards">
    <Fallback>
      <RunOnce>
        <Play id="a"/>
      </RunOnce>
      <Play id="b"/>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="run_once_can_repeat_its_result">
    <RunOnce then_skip="false">
      <Play id="a" script="FS"/>
    </RunOnce>
  </BehaviorTree>
  <BehaviorTree ID="keep_running_until_failure">
    <KeepRunningUntilFailure>
      <Play id="a" script="SSF"/>
    </KeepRunningUntilFailure>
  </BehaviorTree>
  <BehaviorTree ID="a_timeout_halts_its_child_without_another_tick">
    <Timeout msec="200">
      <Play id="a" script="R"/>
    </Timeout>
  </BehaviorTree>
  <BehaviorTree ID="a_timeout_of_zero_never_passes">
    <Timeout msec="0">
      <Play id="a" script="RRS"/>
    </Timeout>
  </BehaviorTree>
  <BehaviorTree ID="a_timeout_waits_for_a_child_that_holds">
    <Timeout msec="100">
      <Play id="a" script="HHR"/>
    </Timeout>
  </BehaviorTree>
  <BehaviorTree ID="a_delay_and_a_sleep_take_their_time">
    <Sequence>
      <Delay delay_msec="200">
        <Play id="a"/>
      </Delay>
      <Sleep msec="100"/>
      <Play id="b"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="a_precondition_is_checked_only_on_entry">
    <Sequence>
      <RunOnce><Script code="open := true"/></RunOnce>
      <Precondition if="open">
        <Sequence>
          <Script code="open := false"/>
          <Play id="a" script="RS"/>
        </Sequence>
      </Precondition>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="a_loop_takes_an_item_a_tick">
    <LoopInt queue="1;2" value="{item}" if_empty="FAILURE">
      <Say text="{item}"/>
    </LoopInt>
  </BehaviorTree>
  <BehaviorTree ID="an_update_is_seen_once">
    <Sequence>
      <RunOnce><Script code="news := 1"/></RunOnce>
      <SkipUnlessUpdated entry="news">
        <Play id="a"/>
      </SkipUnlessUpdated>
      <WasEntryUpdated entry="{news}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="wait_value_update_runs_until_there_is_one">
    <Parallel>
      <WaitValueUpdate entry="news">
        <Play id="a"/>
      </WaitValueUpdate>
      <Play id="b" script="RS" _onSuccess="news := 1"/>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="while_halts_its_node_and_skips_it">
    <Sequence>
      <Script code="go := true"/>
      <Parallel>
        <Play id="a" script="R" _while="go" _onHalted="why := 'halted'"/>
        <Play id="b" _post="go := false"/>
      </Parallel>
      <Say text="{why}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="while_waits_for_a_node_that_holds">
    <Sequence>
      <Script code="go := true"/>
      <Parallel>
        <Play id="a" script="HHR" _while="go"/>
        <Play id="b" _post="go := false"/>
      </Parallel>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="a_result_that_an_attribute_forces_has_its_scripts">
    <Sequence>
      <Play id="a" script="F" _successIf="true" _onSuccess="note := 'one'" _post="note += 'two'"/>
      <Say text="{note}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="a_skip_crosses_a_subtree">
    <Fallback>
      <SubTree ID="skipped"/>
      <Play id="a"/>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="skipped">
    <AlwaysFailure _skipIf="true"/>
  </BehaviorTree>
  <BehaviorTree ID="own_control">
    <Census label="skipped" count="{count}">
      <AlwaysFailure _skipIf="true"/>
      <Play id="a"/>
      <SubTree ID="skipped"/>
    </Census>
  </BehaviorTree>
  <BehaviorTree ID="recovery">
    <RecoveryNode number_of_retries="3">
      <Play id="a" script="F"/>
      <RoundRobin wrap_around="true">
        <Play id="b"/>
        <Play id="c"/>
      </RoundRobin>
    </RecoveryNode>
  </BehaviorTree>
  <BehaviorTree ID="exchange">
    <Relay to="{order}" from="{reply}" count="{count}"><Script code="reply := order + 1; count *= 10"/></Relay>
  </BehaviorTree>
</root>
