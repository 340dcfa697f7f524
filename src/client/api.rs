//! Requests to a contest's API.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::model::{Error, Fault, Refusal, Step, printable_lines};

const TIME_ALLOWED: Duration = Duration::from_secs(90);
const LONGEST_ANSWER: u64 = 64 << 20;

/// Such as `https://judge.example.org`.
#[derive(Clone)]
pub struct ServerAddress {
    /// With no credentials, and no `/` at its end.
    pub url: String,
    pub username: Option<String>,
    pub password: Option<String>,
}

impl FromStr for ServerAddress {
    type Err = &'static str;

    /// Any path is dropped, so the address of any of the contest's pages will do.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let help = "write one such as http://127.0.0.1:8080 or https://judge.example.org";
        let uri: Uri = text.trim().parse().map_err(|_| help)?;
        let scheme = uri.scheme_str().filter(|it| ["http", "https"].contains(it)).ok_or(help)?;
        let authority = uri.authority().ok_or(help)?.as_str();
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (username, password) = user.split_once(':').unwrap_or((user, ""));
        let [username, password] = [username, password].map(|part| {
            (!part.is_empty()).then(|| percent_decode_str(part).decode_utf8_lossy().into_owned())
        });
        Ok(Self { url: format!("{scheme}://{host}"), username, password })
    }
}

pub struct Credentials {
    pub username: String,
    pub password: String,
}

pub struct Api {
    agent: Agent,
    url: String,
    authorization: String,
}

impl Api {
    pub fn new(url: String, Credentials { username, password }: &Credentials) -> Self {
        #[expect(
            deprecated,
            reason = "the other provider is a C library that takes minutes to build"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        // A redirect could lead the password elsewhere.
        let config = Agent::config_builder().max_redirects(0).http_status_as_error(false);
        let agent =
            config.timeout_global(Some(TIME_ALLOWED)).tls_config(tls.build()).build().into();
        let authorization = format!("Basic {}", STANDARD.encode(format!("{username}:{password}")));
        Self { agent, url, authorization }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        let request = self.agent.get(format!("{}/api/{path}", self.url));
        let answer = request.header("authorization", &self.authorization).call();
        self.read(answer.step(format_args!("reach {}", self.url))?)
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T, Error> {
        let request = self.agent.post(format!("{}/api/{path}", self.url));
        let request = request.header("authorization", &self.authorization);
        let answer = request.content_type("application/json").send(body.to_string());
        self.read(answer.step("learn whether it arrived, so look at your submissions' page")?)
    }

    fn read<T: DeserializeOwned>(&self, mut answer: Response<Body>) -> Result<T, Error> {
        let (status, step) = (answer.status(), format!("use {}", self.url));
        let bytes =
            answer.body_mut().with_config().limit(LONGEST_ANSWER).read_to_vec().step(&step)?;
        let mut value = serde_json::from_slice(&bytes).ok();
        value.iter_mut().for_each(make_printable);
        let message = value.as_ref().and_then(|value: &Value| value["message"].as_str());
        let stranger = || {
            let what = format!("{} answers {status}, and not as `judge serve` does", self.url);
            Refusal::new(what, "check the address, and whether it needs https://").into()
        };
        match message.map(|message| message.split_once("; ").unwrap_or((message, ""))) {
            _ if status.is_success() => {
                value.and_then(|it| serde_json::from_value(it).ok()).ok_or_else(stranger)
            }
            _ if status.is_server_error() => {
                Err(Fault::new(step, message.unwrap_or(status.as_str())).into())
            }
            Some((what, help)) => Err(Refusal::new(what, help).into()),
            None => Err(stranger()),
        }
    }
}

/// Whatever a server says ends up in a terminal.
fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable_lines(text.as_bytes()),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}
