//! Passwords on slips to print and cut apart.

use askama::Template;

use super::frame::{Page, STYLES};
use crate::model::{Fault, Step};
use crate::report::grading::{escape_formulas, spreadsheet_of};
use crate::server::accounts::Slip;
use crate::server::call::Call;
use crate::server::reply::Answer;
use crate::server::shared::Server;

#[derive(Template)]
#[template(path = "slips.html", config = "src/server/pages/askama.toml")]
struct Slips<'a> {
    contest: String,
    url: &'a str,
    slips: &'a [Slip],
    is_saved: bool,
}

#[derive(Template)]
#[template(path = "slips_file.html", config = "src/server/pages/askama.toml")]
struct SlipsFile<'a> {
    slips: Slips<'a>,
    styles: &'a str,
}

impl<'a> Slips<'a> {
    fn of(server: &'a Server, slips: &'a [Slip], is_saved: bool) -> Self {
        let contest = server.journal.contest().setup.rules.title.clone();
        Self { contest, url: &server.url, slips, is_saved }
    }
}

pub fn page(call: &Call, slips: &[Slip]) -> Answer {
    let page = Page::new("Passwords", &Slips::of(&call.server, slips, false))?;
    call.view(|view| page.still_reply(view, &call.caller, &call.path))
}

/// A page that needs no other file.
pub fn file(server: &Server, slips: &[Slip]) -> Result<String, Fault> {
    SlipsFile { slips: Slips::of(server, slips, true), styles: &STYLES }
        .render()
        .step("write the slips")
}

/// For a mail merge.
pub fn table(slips: &[Slip]) -> Result<Vec<u8>, Fault> {
    let row = |Slip { account, password, .. }: &Slip| {
        let name = escape_formulas(&account.name);
        vec![account.username.clone(), name, account.role.word().into(), password.clone()]
    };
    spreadsheet_of(&["username", "name", "role", "password"], slips.iter().map(row))
        .step("write the slips")
}
