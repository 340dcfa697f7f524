//! Signing in, joining and signing out.

use askama::Template;
use hyper::header::SET_COOKIE;

use super::error::status_of;
use super::frame::Page;
use crate::contest::{Account, DenialKind, LONGEST_NAME, ListedAccount, Role, check_password};
use crate::model::{Digest, Moment, Refusal};
use crate::server::accounts::Enrolment;
use crate::server::call::Call;
use crate::server::credentials::new_token;
use crate::server::database::SESSION_LENGTH;
use crate::server::form::Form;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::shared::Server;
use crate::server::throttle::network_of;

/// What guesses at the join code are counted against. No username is like it.
const JOIN_CODE: &str = "the join code";

#[derive(Template)]
#[template(path = "sign_in.html", config = "src/server/pages/askama.toml")]
struct SignIn<'a> {
    typed: &'a Form,
    can_join: bool,
    error: Option<Refusal>,
}

#[derive(Template)]
#[template(path = "join.html", config = "src/server/pages/askama.toml")]
struct Join<'a> {
    typed: &'a Form,
    can_join: bool,
    error: Option<Refusal>,
}

/// Browsers share cookies between ports, so each contest has its own.
pub fn cookie_name(server: &Server) -> String {
    format!("judge-{}", server.journal.contest().setup.rules.id)
}

fn can_join(call: &Call) -> bool {
    call.view(|view| view.contest.join_code.is_some())
}

pub async fn sign_in_page(call: Call) -> Answer {
    let form = SignIn { typed: &call.query, can_join: can_join(&call), error: None };
    Page::new("Sign in", &form)?.reply(&call)
}

pub async fn sign_in(call: Call) -> Answer {
    let (Server { credentials, journal, .. }, typed) = (&*call.server, &call.form);
    let pair = (typed.text("username"), typed.text("password"));
    match credentials.check(journal, pair, call.caller.address).await {
        Ok(username) => let_in(&call, &username).await,
        Err(failure) => {
            let form = SignIn { typed, can_join: can_join(&call), error: Some(failure.in_words()) };
            again(&call, Page::new("Sign in", &form)?, &failure)
        }
    }
}

pub async fn join_page(call: Call) -> Answer {
    let form = Join { typed: &call.query, can_join: can_join(&call), error: None };
    Page::new("Join", &form)?.reply(&call)
}

pub async fn join(call: Call) -> Answer {
    match enrol(&call).await {
        Ok(username) => let_in(&call, &username).await,
        Err(failure) => {
            let (typed, error) = (&call.form, Some(failure.in_words()));
            again(
                &call,
                Page::new("Join", &Join { typed, can_join: can_join(&call), error })?,
                &failure,
            )
        }
    }
}

async fn enrol(call: &Call) -> Result<String, Failure> {
    let (server, typed, address) = (&call.server, &call.form, call.caller.address);
    // The address is in the target, so that no guesser can shut everyone else out.
    let target = format!("{JOIN_CODE} from {}", network_of(address));
    server.credentials.check_may_guess(&target, address)?;
    if !call.view(|view| view.is_join_code(typed.text("code"))) {
        server.credentials.count_wrong(&target, address);
        return Err(DenialKind::Forbidden
            .because("the join code is wrong", "ask for it again")
            .into());
    }
    let account = Account::new(typed.text("username"), typed.text("name"), Role::Team)?;
    check_password(typed.text("password"))?;
    server.journal.contest().check_is_new(&account)?;
    // Each account that is made counts as a guess would, so that one address makes only so many.
    server.credentials.count_wrong(&format!("{JOIN_CODE} for {}", account.username), address);
    let listed = ListedAccount::new(account.clone(), Some(typed.text("password").into()));
    let enrolment = Enrolment::prepare(server, vec![listed]).await?;
    enrolment.commit_if(server, "", |contest| contest.check_is_new(&account)).await?;
    Ok(account.username)
}

/// The form once more, with what went wrong.
fn again(call: &Call, page: Page, failure: &Failure) -> Answer {
    let reply = call.view(|view| page.still_reply(view, &call.caller, &call.path))?;
    Ok(reply.status(status_of(failure)))
}

async fn let_in(call: &Call, username: &str) -> Answer {
    let token = new_token()?;
    call.server.database().begin_session(Digest::of(&token), username).await?;
    let is_admin = call.server.journal.contest().view(Some(username), Moment::now()).is_admin();
    let next = call.form.given("next").filter(|path| is_own_path(path) && *path != "/");
    let reply = Reply::redirect(next.unwrap_or(if is_admin { "/admin" } else { "/" }));
    Ok(reply.with(SET_COOKIE, &cookie(&call.server, &token, SESSION_LENGTH.as_secs())))
}

/// A browser takes `//host` and `/\host` for another site.
fn is_own_path(path: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-_.%?=&".contains(&byte);
    path.starts_with('/') && !path.contains("//") && path.bytes().all(is_plain)
}

fn cookie(server: &Server, token: &str, seconds: u64) -> String {
    let secure = if server.url.starts_with("https:") { "; Secure" } else { "" };
    format!(
        "{}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}",
        cookie_name(server)
    )
}

pub async fn sign_out(call: Call) -> Answer {
    call.server.database().end_session(Digest::of(&call.caller.session)).await?;
    Ok(Reply::redirect("/sign-in").with(SET_COOKIE, &cookie(&call.server, "", 0)))
}
