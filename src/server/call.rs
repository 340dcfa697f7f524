//! One request, once it has been read and let in.

use std::net::IpAddr;
use std::sync::Arc;

use hyper::body::Bytes;

use super::form::Form;
use super::reply::Failure;
use super::shared::Server;
use crate::contest::{Denial, Entry, View};
use crate::model::{Digest, Moment};

pub struct Call {
    pub server: Arc<Server>,
    pub caller: Caller,
    pub path: String,
    /// The route's `{names}`, decoded.
    pub parameters: Vec<(&'static str, String)>,
    pub query: Form,
    /// Of a page's request.
    pub form: Form,
    pub body: Bytes,
    /// When its last byte did.
    pub arrived: Moment,
    /// From before the handler read anything, so that a page never seems newer than it is.
    pub pulse: Digest,
}

#[derive(Clone)]
pub struct Caller {
    pub address: IpAddr,
    pub username: Option<String>,
    /// The token in the cookie of someone who is signed in to the pages.
    pub session: Option<String>,
}

impl Caller {
    /// Only a page of ours can know it, so a form that has it is no other site's.
    pub fn form_token(&self) -> String {
        self.session
            .as_ref()
            .map(|token| Digest::of(&("form", token)).to_string())
            .unwrap_or_default()
    }
}

impl Call {
    /// The caller's view, now.
    pub fn view<T>(&self, read: impl FnOnce(View) -> T) -> T {
        self.view_at(Moment::now(), read)
    }

    pub fn view_at<T>(&self, moment: Moment, read: impl FnOnce(View) -> T) -> T {
        read(self.server.journal.contest().view(self.caller.username.as_deref(), moment))
    }

    /// Empty for someone who has not signed in.
    pub fn username(&self) -> &str {
        self.caller.username.as_deref().unwrap_or_default()
    }

    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.iter().find(|(it, _)| *it == name).map_or("", |(_, value)| value)
    }

    /// The `{id}` in the path. No item has the number 0.
    pub fn id(&self) -> u64 {
        self.parameter("id").parse().unwrap_or(0)
    }

    /// Records the entry that `decide` gives. Nothing else changes between the two.
    pub async fn record(
        &self,
        decide: impl FnOnce(View) -> Result<Entry, Denial>,
    ) -> Result<(), Failure> {
        let mut change = self.server.journal.begin().await?;
        change.record(self.username(), &self.view(decide)?).await?;
        Ok(self.server.journal.commit(change).await?)
    }
}
