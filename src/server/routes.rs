//! Every route, and who may use it. `tests/cli/serve/access.rs` reads this table.

use std::pin::Pin;

use hyper::Method;
use percent_encoding::percent_decode_str;

use super::call::Call;
use super::reply::Answer;
use super::{api, marks, pages};
use crate::contest::{Denial, DenialKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Anyone,
    /// Anyone while the scoreboard is public, and otherwise whoever is signed in.
    Audience,
    SignedIn,
    Admin,
}

#[derive(Clone, Copy)]
pub enum BodyLimit {
    Form,
    Source,
    Table,
}

pub struct Route {
    pub method: Method,
    path: &'static str,
    pub access: Access,
    pub body: BodyLimit,
    pub handler: fn(Call) -> Pin<Box<dyn Future<Output = Answer> + Send>>,
}

macro_rules! routes {
    ($($method:ident $path:literal $access:ident $body:ident $handler:path;)*) => {
        &[$(Route {
            method: Method::$method,
            path: $path,
            access: Access::$access,
            body: BodyLimit::$body,
            handler: |call| Box::pin($handler(call)),
        }),*]
    };
}

/// The first that fits is taken.
static ROUTES: &[Route] = routes! {
    GET   "/assets/{name}"             Anyone   Form   pages::frame::asset;
    GET   "/sign-in"                   Anyone   Form   pages::entrance::sign_in_page;
    POST  "/sign-in"                   Anyone   Form   pages::entrance::sign_in;
    GET   "/join"                      Anyone   Form   pages::entrance::join_page;
    POST  "/join"                      Anyone   Form   pages::entrance::join;
    POST  "/sign-out"                  SignedIn Form   pages::entrance::sign_out;
    GET   "/pulse"                     Audience Form   pages::scoreboard::pulse;
    GET   "/scoreboard"                Audience Form   pages::scoreboard::page;
    GET   "/"                          SignedIn Form   pages::problems::overview;
    GET   "/problems/{name}"           SignedIn Form   pages::problems::page;
    GET   "/problems/{name}/pdf"       SignedIn Form   pages::problems::pdf;
    POST  "/problems/{name}"           SignedIn Source pages::problems::submit;
    GET   "/submissions"               SignedIn Form   pages::submissions::list;
    GET   "/submissions/{id}"          SignedIn Form   pages::submission::page;
    GET   "/submissions/{id}/files"    SignedIn Form   api::submissions::files;
    GET   "/questions"                 SignedIn Form   pages::questions::page;
    POST  "/questions"                 SignedIn Form   pages::questions::send;
    GET   "/admin"                     Admin    Form   pages::admin::page;
    POST  "/admin/clock"               Admin    Form   pages::admin::set_clock;
    POST  "/admin/reload"              Admin    Form   pages::admin::reload;
    GET   "/admin/marks.zip"           Admin    Form   marks::everything;
    GET   "/admin/gradebook.csv"       Admin    Form   marks::spreadsheet;
    GET   "/admin/accounts"            Admin    Form   pages::accounts::page;
    POST  "/admin/accounts"            Admin    Table  pages::accounts::add;
    POST  "/admin/accounts/{username}" Admin    Form   pages::accounts::change;
    POST  "/admin/join-code"           Admin    Form   pages::accounts::set_join_code;
    GET   "/admin/rejudge"             Admin    Form   pages::rejudge::page;
    POST  "/admin/rejudge"             Admin    Form   pages::rejudge::begin;
    POST  "/admin/rejudge/{id}"        Admin    Form   pages::rejudge::close;

    GET   "/api"                                           Anyone   Form   api::contest::information;
    GET   "/api/health"                                    Admin    Form   api::monitoring::health;
    GET   "/api/metrics"                                   Admin    Form   api::monitoring::metrics;
    GET   "/api/contests"                                  Audience Form   api::contest::all;
    GET   "/api/contests/{contest}"                        Audience Form   api::contest::one;
    PATCH "/api/contests/{contest}"                        Admin    Form   api::contest::change;
    GET   "/api/contests/{contest}/access"                 Audience Form   api::contest::access;
    GET   "/api/contests/{contest}/account"                Audience Form   api::contest::account;
    GET   "/api/contests/{contest}/state"                  Audience Form   api::contest::state;
    GET   "/api/contests/{contest}/scoreboard"             Audience Form   api::scoreboard::get;
    GET   "/api/contests/{contest}/event-feed"             Audience Form   api::feed::get;
    POST  "/api/contests/{contest}/submissions"            SignedIn Source api::submissions::post;
    GET   "/api/contests/{contest}/submissions/{id}/files" SignedIn Form   api::submissions::files;
    GET   "/api/contests/{contest}/submissions/{id}/report" SignedIn Form  api::submissions::report;
    POST  "/api/contests/{contest}/clarifications"         SignedIn Form   api::clarifications::post;
    GET   "/api/contests/{contest}/{collection}"           Audience Form   api::collections::all;
    GET   "/api/contests/{contest}/{collection}/{id}"      Audience Form   api::collections::one;
};

type Parameters = Vec<(&'static str, String)>;

pub fn find(method: &Method, path: &str) -> Result<(&'static Route, Parameters), Denial> {
    let method = if method == Method::HEAD { &Method::GET } else { method };
    let mut fitting =
        ROUTES.iter().filter_map(|it| Some((it, parameters(it.path, path)?))).peekable();
    fitting.peek().ok_or_else(|| Denial::no_such("page"))?;
    fitting.find(|(route, _)| route.method == method).ok_or_else(|| {
        DenialKind::NoSuchMethod.because(format!("this address takes no {method}"), "go back")
    })
}

pub fn is_api(path: &str) -> bool {
    segments(path).next() == Some("api")
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

fn parameters(pattern: &'static str, path: &str) -> Option<Parameters> {
    let mut given = segments(path);
    let mut found = Vec::new();
    for expected in segments(pattern) {
        let segment = given.next()?;
        match expected.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(name) => {
                found.push((name, percent_decode_str(segment).decode_utf8().ok()?.into()))
            }
            None if segment == expected => {}
            None => return None,
        }
    }
    given.next().is_none().then_some(found)
}
