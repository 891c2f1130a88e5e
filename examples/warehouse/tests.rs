use super::*;

#[tokio::test(start_paused = true)]
async fn the_robot_docks_in_the_middle_of_an_order_and_goes_on_with_it() {
    let expected = "\
at 12 m,  41%: stops reaching for the pump
at 12 m,  41%: picks the pump
at 12 m,  41%: folds its arm
at  4 m,  29%: picks the bolts
at  4 m,  29%: folds its arm
at  0 m,  25%: delivers order 1: pump and bolts
at  0 m,  25%: turns down order 2
at  9 m,  14%: stops reaching for the valve
at  9 m,  14%: folds its arm
at  2 m,   7%: docks
at  2 m, 100%: leaves the dock
at  9 m,  89%: picks the valve
at  9 m,  89%: folds its arm
at  7 m,  83%: picks the gasket
at  7 m,  83%: folds its arm
at  0 m,  76%: delivers order 3: valve and gasket";
    let (end, robot, _) = simulate(BATTERY).await;
    assert_eq!((end, &*robot.story.join("\n")), (End::Success, expected));
}

/// `Drive` asserts that the arm is folded.
#[tokio::test(start_paused = true)]
async fn wherever_the_battery_runs_low_each_item_is_delivered_once() {
    for battery in 10..=100 {
        let (end, robot, _) = simulate(battery).await;
        let news = robot.story.iter().filter_map(|line| line.split_once("%: ")).map(|(_, it)| it);
        let expected = [
            "delivers order 1: pump and bolts",
            "turns down order 2",
            "delivers order 3: valve and gasket",
        ];
        assert_eq!(Vec::from_iter(news.filter(|it| it.contains("order"))), expected, "{battery}%");
        assert_eq!(end, End::Success);
    }
}

#[tokio::test(start_paused = true)]
async fn the_trace_says_why_an_order_was_turned_down() {
    let (.., trace) = simulate(BATTERY).await;
    let plan = trace.find("plan").unwrap();
    let reasons = trace.ticks().iter().filter_map(|tick| tick.reason(plan));
    assert!(reasons.eq(["no shelf has a sprocket"]));
}
