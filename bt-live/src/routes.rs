//! What the page can ask. It always comes from the same build, so none of this has a version.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use pleach_viewer::Page;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use crate::debugger::{Breakpoint, When};
use crate::directory::{Directory, MOST_NAMES};
use crate::hosts::Hosts;

/// How long a list of names waits for the program's crowds.
const CROWD_WAIT: Duration = Duration::from_secs(1);

type Shared = Arc<Mutex<Directory>>;

pub(crate) fn router(directory: Shared, hosts: Arc<Hosts>) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/trees", get(trees))
        .route("/ticks", get(ticks))
        .route("/debug", post(debug))
        .layer(middleware::from_fn_with_state(hosts, guard))
        .with_state(directory)
}

async fn guard(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    if let Err(refusal) = hosts.check(request.headers()) {
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let headers = [
        (CACHE_CONTROL, "no-store"),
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
        opening: include_str!("page/connection.js"),
        closing: concat!(include_str!("page/follow.js"), include_str!("page/breakpoints.js")),
    };
    Html(page.to_string())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Filter {
    like: String,
}

async fn trees(State(directory): State<Shared>, Query(Filter { like }): Query<Filter>) -> Response {
    let (mut names, answers) = directory.lock().await.names(&like);
    let deadline = Instant::now() + CROWD_WAIT;
    for answer in answers {
        for name in timeout_at(deadline, answer).await.into_iter().flatten().flatten() {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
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
    match directory.lock().await.find(seen.tree.as_deref()) {
        Some(tree) => Json(tree.news(&seen.run, seen.last)).into_response(),
        None => Json(json!({})).into_response(),
    }
}

#[derive(Deserialize)]
struct Order {
    tree: String,
    action: Action,
    node: Option<u32>,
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
}

async fn debug(
    State(directory): State<Shared>,
    Query(order): Query<Order>,
) -> Result<(), (StatusCode, &'static str)> {
    let mut directory = directory.lock().await;
    let tree = directory.find(Some(&order.tree)).ok_or((StatusCode::NOT_FOUND, "No such tree."))?;
    tree.catch_up();
    if !tree.can_pause() {
        return Err((StatusCode::FORBIDDEN, "The program does not let this tree be paused."));
    }
    match order.action {
        Action::Pause => tree.debugger.pause(),
        Action::Step => tree.debugger.step(),
        Action::Resume => tree.debugger.resume(),
        Action::Break | Action::Clear => {
            let breakpoint =
                order.node.zip(order.when).map(|(node, when)| Breakpoint { node, when });
            if !breakpoint.is_some_and(|it| tree.set_breakpoint(it, order.action == Action::Break))
            {
                return Err((StatusCode::BAD_REQUEST, "Give a `node` of the tree, and `when`."));
            }
        }
    }
    Ok(())
}
