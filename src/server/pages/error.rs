//! The page for a request that is turned away.

use askama::Template;
use hyper::StatusCode;
use hyper::http::request::Parts;

use super::frame::Page;
use crate::contest::{Denial, DenialKind};
use crate::model::{Moment, Refusal};
use crate::server::call::Caller;
use crate::server::reply::{Failure, Reply, in_url};
use crate::server::shared::Server;

#[derive(Template)]
#[template(path = "error.html", config = "src/server/pages/askama.toml")]
struct ErrorPage {
    error: Option<Refusal>,
    heading: &'static str,
}

/// A 401 would promise a way of signing in that pages do not have.
pub fn status_of(failure: &Failure) -> StatusCode {
    Some(failure.status())
        .filter(|&it| it != StatusCode::UNAUTHORIZED)
        .unwrap_or(StatusCode::FORBIDDEN)
}

pub fn failed(server: &Server, caller: &Caller, head: &Parts, failure: &Failure) -> Reply {
    let needs_sign_in =
        matches!(failure, Failure::Denied(Denial { kind: DenialKind::NotSignedIn, .. }));
    if needs_sign_in && head.method.is_safe() {
        let wanted = head.uri.path_and_query().map_or("/", |it| it.as_str());
        return match wanted {
            "/" => Reply::redirect("/sign-in"),
            _ => Reply::redirect(&format!("/sign-in?next={}", in_url(wanted))),
        };
    }
    let (status, error) = (status_of(failure), failure.in_words());
    let heading = match status {
        StatusCode::NOT_FOUND => "Nothing is here",
        StatusCode::SERVICE_UNAVAILABLE => "The server is in trouble",
        _ => "That did not work",
    };
    let contest = server.journal.contest();
    let view = contest.view(caller.username.as_deref(), Moment::now());
    let page = Page::new(heading, &ErrorPage { error: Some(error.clone()), heading });
    let reply = page.map_err(Failure::from).and_then(|page| page.still_reply(view, caller, ""));
    reply.unwrap_or_else(|_| Reply::of("text/plain", error.what)).status(status)
}
