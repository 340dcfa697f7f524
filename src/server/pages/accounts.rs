//! The administrator's page of accounts.

use askama::Template;

use super::frame::Page;
use super::parts::Pager;
use super::slips;
use crate::contest::{
    Account, Contest, Denial, DenialKind, Entry, LONGEST_NAME, ListedAccount, Member, Role,
    accounts_in,
};
use crate::model::printable;
use crate::server::accounts::Enrolment;
use crate::server::call::Call;
use crate::server::credentials::new_password;
use crate::server::reply::{Answer, Reply};

const SAVED: &str = "/admin/accounts?done=saved";

#[derive(Template)]
#[template(path = "accounts.html", config = "src/server/pages/askama.toml")]
struct Accounts<'a> {
    token: String,
    members: &'a [&'a Member],
    pager: Pager,
    join_code: Option<&'a str>,
    url: &'a str,
}

pub async fn page(call: Call) -> Answer {
    let page = call.view(|view| {
        let all = Vec::from_iter(view.members());
        let (pager, members) = Pager::of(&call.query, &all);
        let (token, join_code) = (call.caller.form_token(), view.contest.join_code.as_deref());
        Page::new("Accounts", &Accounts { token, members, pager, join_code, url: &call.server.url })
    });
    page?.reply(&call)
}

/// One account from the form's fields, or all those in its file.
pub async fn add(call: Call) -> Answer {
    let (server, form) = (&call.server, &call.form);
    let (listed, lone) = match form.file("file") {
        Some(file) => (accounts_in(printable(file.file_name.as_bytes()), &file.bytes)?, None),
        None => {
            let role =
                if form.text("role") == Role::Admin.word() { Role::Admin } else { Role::Team };
            let account = Account::new(form.text("username"), form.text("name"), role)?;
            (vec![ListedAccount::new(account.clone(), None)], Some(account))
        }
    };
    let demotes_caller = call.view(|view| {
        let mut own =
            listed.iter().filter(|it| it.account.username.eq_ignore_ascii_case(call.username()));
        own.any(|it| it.over(view.reader.map(|reader| &reader.account)).role != Role::Admin)
    });
    if lone.is_none() && demotes_caller {
        let what = "the file would make you a team";
        return Err(DenialKind::Invalid
            .because(what, "give your own line the role `admin`")
            .into());
    }
    let enrolment = Enrolment::prepare(server, listed).await?;
    let check = |contest: &Contest| lone.map_or(Ok(()), |account| contest.check_is_new(&account));
    enrolment.commit_if(server, call.username(), check).await?;
    if enrolment.slips.is_empty() {
        Ok(Reply::redirect(SAVED))
    } else {
        slips::page(&call, &enrolment.slips)
    }
}

pub async fn change(call: Call) -> Answer {
    let username = call.parameter("username");
    let reason = match call.form.text("action") {
        "disqualify" => Some(call.form.text("reason")),
        "reinstate" => None,
        "password" => {
            let account =
                call.view(|view| view.contest.member(username).map(|it| it.account.clone()));
            let account = account.ok_or_else(|| Denial::no_such("account"))?;
            let enrolment = Enrolment::with_new_password(&call.server, account).await?;
            enrolment.commit(&call.server, call.username()).await?;
            return slips::page(&call, &enrolment.slips);
        }
        _ => return Err(Denial::no_button().into()),
    };
    call.record(|view| view.disqualify(username, reason)).await?;
    Ok(Reply::redirect(SAVED))
}

pub async fn set_join_code(call: Call) -> Answer {
    let code = match call.form.text("action") {
        "new" => Some(new_password()?),
        "close" => None,
        _ => return Err(Denial::no_button().into()),
    };
    call.record(|_| Ok(Entry::JoinCodeSet(code))).await?;
    Ok(Reply::redirect(SAVED))
}
