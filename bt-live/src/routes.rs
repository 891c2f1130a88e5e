//! What the page can ask. It always comes from the same build, so none of this has a version.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use pleach_viewer::Page;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use crate::access::Access;
use crate::breakpoints::{Breakpoint, When};
use crate::debugger::Reason;
use crate::directory::Directory;
use crate::listing::MOST_NAMES;
use crate::registry::Registry;

/// How long a list of names waits for the program's crowds.
const CROWD_WAIT: Duration = Duration::from_secs(1);

type Shared = Arc<Mutex<Directory>>;

pub(crate) fn router(directory: Shared, registry: Arc<Registry>, access: Arc<Access>) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/trees", get(trees))
        .route("/ticks", get(ticks))
        .route("/debug", post(debug))
        .route("/breakpoints", post(hand_over).with_state(registry))
        .layer(middleware::from_fn_with_state(access, guard))
        .with_state(directory)
}

async fn guard(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    if let Err(refusal) = access.check(&request) {
        return refusal.into_response();
    }
    let headers = [
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (X_FRAME_OPTIONS, "DENY"),
    ];
    (headers, next.run(request).await).into_response()
}

async fn page() -> Html<String> {
    let page = Page {
        data: None,
        connects: true,
        bar: include_str!("page/bar.html"),
        opening: concat!(
            include_str!("page/connection.js"),
            include_str!("page/state.js"),
            include_str!("page/picker.js"),
            include_str!("page/runs.js"),
            include_str!("page/opening.js"),
        ),
        closing: concat!(
            include_str!("page/restart.js"),
            include_str!("page/breakpoints.js"),
            include_str!("page/follow.js")
        ),
    };
    Html(page.to_string())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Filter {
    like: String,
}

async fn trees(State(directory): State<Shared>, Query(Filter { like }): Query<Filter>) -> Response {
    let (mut listing, answers) = directory.lock().await.names(&like);
    let deadline = Instant::now() + CROWD_WAIT;
    for answer in answers {
        for name in timeout_at(deadline, answer).await.into_iter().flatten().flatten() {
            listing.consider(&name);
        }
    }
    let mut names = listing.into_names();
    let more = names.len() > MOST_NAMES;
    names.truncate(MOST_NAMES);
    Json(json!({ "more": more, "names": names })).into_response()
}

/// What a page has so far.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Seen {
    tree: Option<String>,
    run: String,
    last: u64,
}

async fn ticks(State(directory): State<Shared>, Query(seen): Query<Seen>) -> Response {
    match directory.lock().await.news(seen.tree.as_deref(), &seen.run, seen.last) {
        Some(news) => Json(news).into_response(),
        None => Json(json!({})).into_response(),
    }
}

#[derive(Deserialize)]
struct Order {
    tree: String,
    action: Action,
    node: Option<usize>,
    when: Option<When>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Pause,
    Step,
    Resume,
    Break,
    Clear,
    /// Clears the breakpoints whose nodes are gone.
    Tidy,
}

async fn debug(
    State(directory): State<Shared>,
    Query(order): Query<Order>,
) -> Result<(), (StatusCode, &'static str)> {
    let mut directory = directory.lock().await;
    let tree = directory.find(Some(&order.tree)).ok_or((StatusCode::NOT_FOUND, "No such tree."))?;
    if !tree.can_pause() {
        return Err((StatusCode::FORBIDDEN, "The program does not let this tree be paused."));
    }
    match order.action {
        Action::Pause => tree.debugger.pause(Reason::Page),
        Action::Step => tree.debugger.step(),
        Action::Resume => tree.debugger.resume(),
        Action::Tidy => tree.tidy_breakpoints(),
        Action::Break | Action::Clear => {
            let set = |(node, when)| tree.set_breakpoint(node, when, order.action == Action::Break);
            let advice = "Give a `node` of the tree, and `when`.";
            order.node.zip(order.when).and_then(set).ok_or((StatusCode::BAD_REQUEST, advice))?;
        }
    }
    // The order may have ended the pauses of other trees, whose reasons must not outlive them.
    directory.catch_up();
    Ok(())
}

/// What a page last knew of a tree.
#[derive(Deserialize)]
struct Handover {
    server: String,
    tree: String,
    breakpoints: Vec<Breakpoint>,
}

async fn hand_over(State(registry): State<Arc<Registry>>, Json(handover): Json<Handover>) {
    // A page that only lost its connection for a while knows less than the server.
    if handover.server != registry.server {
        registry.hand_over(handover.tree, handover.breakpoints);
    }
}
