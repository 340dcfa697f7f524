//! The checks that every request passes before its handler, and the headers of every reply.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};

use super::call::{Call, Caller};
use super::form::Form;
use super::reply::{Answer, Failure, JSON, Reply};
use super::routes::{self, Access, BodyLimit, Route};

use super::shared::Server;
use super::{api, pages};
use crate::contest::Denial;
use crate::contest::DenialKind::{Forbidden, Invalid, NotSignedIn, TooLarge, TooSlow};
use crate::model::{Audience, ByteSize, Digest, Fault, Moment, fault_message};

const FORM_LIMIT: ByteSize = ByteSize::kib(64);
const TABLE_LIMIT: ByteSize = ByteSize::mib(4);
const BODY_TIME: Duration = Duration::from_secs(60);

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub async fn answer(server: Arc<Server>, peer: IpAddr, request: Request<Incoming>) -> Reply {
    let (began, (head, body)) = (Instant::now(), request.into_parts());
    let is_api = routes::is_api(head.uri.path());
    let address = client_address(&server, peer, &head);
    let mut caller = Caller { address, username: None, session: None };
    let has_body = !body.is_end_stream();
    let answered = handle(&server, &mut caller, &head, body, is_api).await;
    // A refusal may leave the body unread, and then the client must not send more here.
    let is_last = has_body && answered.is_err();
    let mut reply = answered.unwrap_or_else(|failure| {
        if let Failure::Fault(fault) = &failure {
            (server.log)(&fault_message(fault));
        }
        if is_api {
            api::failed(&failure)
        } else {
            pages::failed(&server, &caller, &head, &failure)
        }
    });
    if is_last {
        reply = reply.with(header::CONNECTION, "close");
    }
    if reply.0.status() == StatusCode::TOO_MANY_REQUESTS {
        reply = reply.with(header::RETRY_AFTER, "60");
    }
    for (name, value) in HEADERS {
        reply.0.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    server.traffic.count(reply.0.status(), began.elapsed());
    // A browser sends no credentials under this, so other sites can read only what is public.
    if is_api { reply.with(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*") } else { reply }
}

/// Fills in `caller` as soon as that is known.
async fn handle(
    server: &Arc<Server>,
    caller: &mut Caller,
    head: &Parts,
    body: Incoming,
    is_api: bool,
) -> Answer {
    let admission = async {
        // The API takes no cookie, so no other site can have a browser call it.
        match is_api {
            true => caller.username = basic_user(server, head, caller.address).await?,
            false => (caller.username, caller.session) = session(server, head).await?.unzip(),
        }
        let (route, parameters) = routes::find(&head.method, head.uri.path())?;
        authorize(server, caller, route, &parameters)?;
        check_origin(server, head)?;
        Ok((route, parameters))
    };
    // Side by side, so that checking a password does not delay the time of arrival.
    let ((route, parameters), (body, arrived)) =
        tokio::try_join!(admission, read_body(server, head, body))?;

    let (is_change, content_type) = (route.method != Method::GET, text(head, header::CONTENT_TYPE));
    let mut form = Form::default();
    if is_change && !is_api {
        form = Form::of_body(content_type, body.clone()).await?;
        let is_ours = Digest::of(&form.text("token")) == Digest::of(&caller.form_token());
        if route.access != Access::Anyone && !is_ours {
            return Err(Forbidden.because("the form is out of date", "load its page again").into());
        }
    } else if is_change && !content_type.to_ascii_lowercase().starts_with(JSON) {
        return Err(Invalid.because("the body is not JSON", format!("send it as {JSON}")).into());
    }
    let pulse = server.journal.contest().view(caller.username.as_deref(), arrived).pulse();
    let handled = (route.handler)(Call {
        server: server.clone(),
        caller: caller.clone(),
        path: head.uri.path().into(),
        parameters,
        query: Form::of_query(head.uri.query().unwrap_or_default().as_bytes()),
        form,
        body,
        arrived,
        pulse,
    });
    // In a task of its own, a change is finished even if the client hangs up.
    tokio::spawn(handled).await.map_err(|_| Fault::bug())?
}

fn text(head: &Parts, name: impl header::AsHeaderName) -> &str {
    head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Only a proxy on this machine is believed, and only in what it adds itself.
fn client_address(server: &Server, peer: IpAddr, head: &Parts) -> IpAddr {
    let forwarded = || {
        let chain = head.headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
        chain.rsplit(',').next()?.trim().parse().ok()
    };
    (server.is_proxied && peer.is_loopback()).then(forwarded).flatten().unwrap_or(peer)
}

async fn basic_user(
    server: &Server,
    head: &Parts,
    from: IpAddr,
) -> Result<Option<String>, Failure> {
    if !head.headers.contains_key(header::AUTHORIZATION) {
        return Ok(None);
    }
    let given = text(head, header::AUTHORIZATION).split_once(' ');
    let encoded = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("basic"));
    let decoded = encoded.and_then(|it| String::from_utf8(STANDARD.decode(it.1.trim()).ok()?).ok());
    let unread =
        || NotSignedIn.because("the credentials are garbled", "use HTTP Basic authentication");
    let pair = decoded.as_deref().and_then(|it| it.split_once(':')).ok_or_else(unread)?;

    // What the caller has just done through another server must show here too.
    server.journal.catch_up().await?;
    server.credentials.check(&server.journal, pair, from).await.map(Some)
}

/// The username, and the token.
async fn session(server: &Server, head: &Parts) -> Result<Option<(String, String)>, Failure> {
    let name = pages::cookie_name(server);
    let lines = head.headers.get_all(header::COOKIE).iter();
    let lines = Vec::from_iter(lines.map(|line| String::from_utf8_lossy(line.as_bytes())));
    let mut cookies = lines.iter().flat_map(|line| line.split(';'));
    let Some(token) = cookies.find_map(|it| it.trim().strip_prefix(&name)?.strip_prefix('='))
    else {
        return Ok(None);
    };
    let Some((username, position)) = server.database().session(Digest::of(&token)).await? else {
        return Ok(None);
    };
    server.journal.catch_up_to(position).await?;
    Ok(Some((username, token.into())))
}

fn authorize(
    server: &Server,
    caller: &Caller,
    route: &Route,
    parameters: &[(&str, String)],
) -> Result<(), Denial> {
    let contest = server.journal.contest();
    let (view, rules) =
        (contest.view(caller.username.as_deref(), Moment::now()), &contest.setup.rules);
    let is_open = route.access == Access::Anyone
        || (route.access == Access::Audience && rules.scoreboard == Audience::Public);
    if !is_open && view.reader.is_none() {
        Err(NotSignedIn.because("you are not signed in", "sign in, and try again"))
    } else if route.access == Access::Admin && !view.is_admin() {
        Err(Forbidden.because("this is only for administrators", "sign in as one"))
    } else if parameters.iter().any(|(name, id)| *name == "contest" && *id != rules.id) {
        Err(Denial::no_such("contest"))
    } else {
        Ok(())
    }
}

/// A browser says which site's page sent a form. This also guards the forms that have no token.
fn check_origin(server: &Server, head: &Parts) -> Result<(), Denial> {
    let origin = text(head, header::ORIGIN);
    let is_ours = match text(head, "sec-fetch-site") {
        "same-origin" | "none" => true,
        "" => {
            let is_this_host =
                origin.split_once("://").is_some_and(|it| it.1 == text(head, header::HOST));
            origin.is_empty() || origin == server.url || is_this_host
        }
        _ => false,
    };
    let foreign =
        || Forbidden.because("another site sent this form", "use the contest's own pages");
    (head.method.is_safe() || is_ours).then_some(()).ok_or_else(foreign)
}

/// With the moment of its last byte. The first would let a request be begun in time and finished late.
async fn read_body(
    server: &Server,
    head: &Parts,
    body: Incoming,
) -> Result<(Bytes, Moment), Failure> {
    let source_limit = server.journal.contest().setup.rules.source_limit;
    let route = routes::find(&head.method, head.uri.path()).ok();
    let (subject, stated, limit) = match route.map_or(BodyLimit::Form, |(route, _)| route.body) {
        BodyLimit::Form => ("request", FORM_LIMIT, FORM_LIMIT.bytes()),
        BodyLimit::Table => ("file", TABLE_LIMIT, TABLE_LIMIT.bytes()),
        // An encoding can make a source three times as long.
        BodyLimit::Source => {
            ("submission", source_limit, 3 * source_limit.bytes() + FORM_LIMIT.bytes())
        }
    };
    let too_large =
        || TooLarge.because(format!("the {subject} is past the limit of {stated}"), "send less");
    if body.size_hint().lower() > limit {
        return Err(too_large().into());
    }
    let read = tokio::time::timeout(BODY_TIME, Limited::new(body, limit as usize).collect()).await;
    match read
        .map_err(|_| TooSlow.because("the request took over a minute to arrive", "send it again"))?
    {
        Ok(whole) => Ok((whole.to_bytes(), Moment::now())),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large().into()),
        Err(_) => Err(Invalid.because("the request was cut short", "send it again").into()),
    }
}
