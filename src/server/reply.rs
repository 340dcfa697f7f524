//! What a handler gives back.

use std::io;

use futures_util::{Stream, StreamExt};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Bytes, Frame};
use hyper::header::{CONTENT_DISPOSITION, CONTENT_TYPE, HeaderName, HeaderValue, LOCATION};
use hyper::{Response, StatusCode};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::contest::{Denial, DenialKind};
use crate::model::{Error, Fault, Refusal, Step, fault_message};

pub const HTML: &str = "text/html; charset=utf-8";
pub const JSON: &str = "application/json";
pub const ZIP: &str = "application/zip";

pub struct Reply(pub Response<UnsyncBoxBody<Bytes, io::Error>>);

pub type Answer = Result<Reply, Failure>;

pub enum Failure {
    Denied(Denial),
    Fault(Fault),
}

impl Reply {
    pub fn of(media_type: &str, bytes: impl Into<Bytes>) -> Self {
        let body = Full::new(bytes.into()).map_err(|never| match never {});
        Self(Response::new(body.boxed_unsync())).with(CONTENT_TYPE, media_type)
    }

    pub fn stream(
        media_type: &str,
        chunks: impl Stream<Item = io::Result<Vec<u8>>> + Send + 'static,
    ) -> Self {
        let frames = chunks.map(|chunk| chunk.map(|bytes| Frame::data(bytes.into())));
        Self(Response::new(StreamBody::new(frames).boxed_unsync())).with(CONTENT_TYPE, media_type)
    }

    pub fn json(value: &impl Serialize) -> Answer {
        Ok(Self::of(JSON, serde_json::to_vec(value).step("write JSON")?))
    }

    /// To a page of ours, which the browser then gets.
    pub fn redirect(path: &str) -> Self {
        Self::of(HTML, "").status(StatusCode::SEE_OTHER).with(LOCATION, path)
    }

    /// Has a browser save it. `name` needs no quoting.
    pub fn saved_as(self, name: &str) -> Self {
        self.with(CONTENT_DISPOSITION, &format!("attachment; filename=\"{name}\""))
    }

    pub fn status(mut self, status: StatusCode) -> Self {
        *self.0.status_mut() = status;
        self
    }

    pub fn with(mut self, name: HeaderName, value: &str) -> Self {
        self.0.headers_mut().extend(HeaderValue::from_str(value).ok().map(|it| (name, it)));
        self
    }
}

/// Any text as one segment of a path, or one value of a query.
pub fn in_url(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, ESCAPED).to_string()
}

impl Failure {
    pub fn status(&self) -> StatusCode {
        let Self::Denied(denial) = self else { return StatusCode::SERVICE_UNAVAILABLE };
        match denial.kind {
            DenialKind::Invalid => StatusCode::BAD_REQUEST,
            DenialKind::NotSignedIn => StatusCode::UNAUTHORIZED,
            DenialKind::Forbidden => StatusCode::FORBIDDEN,
            DenialKind::NotFound => StatusCode::NOT_FOUND,
            DenialKind::NoSuchMethod => StatusCode::METHOD_NOT_ALLOWED,
            DenialKind::Conflict => StatusCode::CONFLICT,
            DenialKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            DenialKind::TooSlow => StatusCode::REQUEST_TIMEOUT,
            DenialKind::TooOften => StatusCode::TOO_MANY_REQUESTS,
        }
    }

    /// What is wrong, and what to do.
    pub fn in_words(&self) -> Refusal {
        match self {
            Self::Denied(denial) => denial.refusal.clone(),
            Self::Fault(fault) => Refusal::new(
                format!("the server {}", fault_message(fault)),
                "this is no fault of yours; tell an administrator, and try again",
            ),
        }
    }
}

impl From<Denial> for Failure {
    fn from(denial: Denial) -> Self {
        Self::Denied(denial)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Denied(refusal.into())
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Refusal(refusal) => refusal.into(),
            Error::Fault(fault) => fault.into(),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Denied(denial) => denial.refusal.into(),
            Failure::Fault(fault) => fault.into(),
        }
    }
}
