<root>
  <BehaviorTree ID="Fetch it">
    <SequenceStar>
      <RetryUntilSuccesful num_attempts="2">
        <Action ID="play.it" name="grab" id="grab" script="RFS" _collapsed="true"/>
      </RetryUntilSuccesful>
      <SubTree ID="Tell" news="what"/>
    </SequenceStar>
  </BehaviorTree>
  <BehaviorTree ID="Tell">
    <Say text="{news}"/>
  </BehaviorTree>
</root>
