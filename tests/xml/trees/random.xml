<root BTCPP_format="4">
<BehaviorTree ID="r0"><Sequence><Script code="n := 0"/>
<SubTree ID="s1"/>
</Sequence></BehaviorTree>
<BehaviorTree ID="r1"><Sequence><Script code="n := 0"/>
<Repeat num_cycles="2">
<ParallelAll max_failures="2">
<Sequence>
<Play id="p22" script="HRSH"/>
<Sleep msec="150"/>
<SubTree ID="s24"/>
</Sequence>
<Delay delay_msec="100">
<SubTree ID="s27"/>
</Delay>
</ParallelAll>
</Repeat>
</Sequence></BehaviorTree>
<BehaviorTree ID="r2"><Sequence><Script code="n := 0"/>
<Fallback>
<KeepRunningUntilFailure>
<AsyncSequence _skipIf="@n == 1">
<SubTree ID="s35"/>
<Play id="p37" script="HHHR" _onSuccess="@n += 1"/>
</AsyncSequence>
</KeepRunningUntilFailure>
<Timeout msec="150">
<IfThenElse>
<Play id="p40" script="RFHR"/>
<Play id="p41" script="RFRS"/>
<Play id="p42" script="HFRF"/>
</IfThenElse>
</Timeout>
<ParallelAll max_failures="2">
<Play id="p44" script="HRSF"/>
<Play id="p45" script="HSRF"/>
</ParallelAll>
</Fallback>
</Sequence></BehaviorTree>
<BehaviorTree ID="r3"><Sequence><Script code="n := 0"/>
<SubTree ID="s46"/>
</Sequence></BehaviorTree>
<BehaviorTree ID="s12"><Inverter>
<Play id="p14" script="HFHF"/>
</Inverter>
</BehaviorTree>
<BehaviorTree ID="s16"><Play id="p17" script="HRFS"/>
</BehaviorTree>
<BehaviorTree ID="s5"><LoopInt queue="1;2" value="{@n}">
<WhileDoElse>
<WhileDoElse>
<Say text="{@n}"/>
<Sleep msec="150" _skipIf="@n == 1"/>
<Say text="{@n}"/>
</WhileDoElse>
<SubTree ID="s12"/>
<Sequence>
<SubTree ID="s16"/>
<Play id="p18" script="FHSS"/>
</Sequence>
</WhileDoElse>
</LoopInt>
</BehaviorTree>
<BehaviorTree ID="s1"><Timeout msec="250">
<LoopInt queue="1;2" value="{@n}" _skipIf="@n == 1">
<RunOnce>
<SubTree ID="s5"/>
</RunOnce>
</LoopInt>
</Timeout>
</BehaviorTree>
<BehaviorTree ID="s24"><Play id="p25" script="FSFH"/>
</BehaviorTree>
<BehaviorTree ID="s27"><ReactiveFallback>
<Play id="p29" script="RHFS"/>
<Play id="p30" script="SRHS"/>
<Sleep msec="150"/>
</ReactiveFallback>
</BehaviorTree>
<BehaviorTree ID="s35"><Play id="p36" script="RRSH"/>
</BehaviorTree>
<BehaviorTree ID="s55"><Play id="p56" script="FHSS"/>
</BehaviorTree>
<BehaviorTree ID="s46"><Delay delay_msec="100">
<ReactiveSequence>
<RetryUntilSuccessful num_attempts="3">
<RoundRobin wrap_around="true">
<Play id="p51" script="RFSS"/>
<Play id="p52" script="HRFH" _skipIf="@n == 1"/>
</RoundRobin>
</RetryUntilSuccessful>
<RecoveryNode number_of_retries="2" _skipIf="@n == 1">
<RoundRobin wrap_around="true">
<SubTree ID="s55" _onSuccess="@n += 1"/>
<Play id="p57" script="HFSR"/>
<Play id="p58" script="SRSR"/>
</RoundRobin>
<Inverter>
<Sleep msec="150"/>
</Inverter>
</RecoveryNode>
</ReactiveSequence>
</Delay>
</BehaviorTree>
</root>
