//! Talks to a server as a browser or an API client does.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request, Response};
use ureq::{Agent, Body};

use super::harness::wait_for;

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    url: String,
    /// The path of the contest in the API.
    pub contest: String,
    credentials: (String, String),
    pub headers: Vec<(&'static str, String)>,
    pub token: String,
}

pub struct Got {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Got {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "no `{words}` in {}", self.text);
        self
    }

    #[track_caller]
    pub fn hides(self, words: &str) -> Self {
        assert!(!self.text.contains(words), "`{words}` is in {}", self.text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("no JSON: {}", self.text))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn between(&self, before: &str, after: &str) -> &str {
        let (_, rest) = self.text.split_once(before).unwrap_or_else(|| panic!("{}", self.text));
        rest.split(after).next().unwrap()
    }
}

impl Client {
    pub fn new(url: &str, contest: &str) -> Self {
        let config =
            Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config.timeout_global(Some(Duration::from_secs(240))).build().into();
        let (credentials, headers, token) = Default::default();
        Self {
            agent,
            url: url.into(),
            contest: format!("/api/contests/{contest}"),
            credentials,
            headers,
            token,
        }
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn with_password(mut self, username: &str, password: &str) -> Self {
        self.credentials = (username.into(), password.into());
        self.with_header(
            "authorization",
            &format!("Basic {}", STANDARD.encode(format!("{username}:{password}"))),
        )
    }

    pub fn sign_in(&self) -> Got {
        let (username, password) = &self.credentials;
        self.form("/sign-in", &[("username", username), ("password", password)])
    }

    #[track_caller]
    pub fn signed_in(self) -> Self {
        let got = self.sign_in().is(303);
        self.with_cookie_of(&got)
    }

    pub fn with_cookie_of(self, got: &Got) -> Self {
        let mut client =
            self.with_header("cookie", got.header("set-cookie").split(';').next().unwrap());
        client.token = client.get("/").between("name=\"token\" value=\"", "\"").into();
        client
    }

    fn open(
        &self,
        method: &str,
        path: &str,
        media_type: &str,
        body: &[u8],
    ) -> Result<Response<Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        match method {
            "GET" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.header("content-type", media_type).body(body).unwrap()),
        }
    }

    /// `None` if the server did not answer.
    pub fn try_send(&self, method: &str, path: &str, media_type: &str, body: &[u8]) -> Option<Got> {
        let (head, body) = self.open(method, path, media_type, body).ok()?.into_parts();
        let mut bytes = Vec::new();
        body.into_reader().read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes).into();
        Some(Got { status: head.status.as_u16(), headers: head.headers, bytes, text })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, media_type: &str, body: &[u8]) -> Got {
        self.try_send(method, path, media_type, body)
            .unwrap_or_else(|| panic!("no answer to {path}"))
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Got {
        self.send("GET", path, "", b"")
    }

    #[track_caller]
    pub fn form(&self, path: &str, fields: &[(&str, &str)]) -> Got {
        let mut body = form_urlencoded::Serializer::new(String::new());
        let body = body.extend_pairs(fields).append_pair("token", &self.token).finish();
        self.send("POST", path, "application/x-www-form-urlencoded", body.as_bytes())
    }

    /// A form with one file.
    pub fn upload(&self, path: &str, name: &str, bytes: &[u8]) -> Got {
        let part = "--cut\r\nContent-Disposition: form-data; name=";
        let head =
            format!("{part}token\r\n\r\n{}\r\n{part}file; filename=\"{name}\"\r\n\r\n", self.token);
        let body = [head.as_bytes(), bytes, b"\r\n--cut--\r\n"].concat();
        self.send("POST", path, "multipart/form-data; boundary=cut", &body)
    }

    /// `path` follows the contest's.
    #[track_caller]
    pub fn api(&self, path: &str) -> Value {
        self.get(&format!("{}/{path}", self.contest)).is(200).json()
    }

    #[track_caller]
    pub fn api_send(&self, method: &str, path: &str, body: &Value) -> Got {
        self.send(
            method,
            &format!("{}/{path}", self.contest),
            "application/json",
            body.to_string().as_bytes(),
        )
    }

    pub fn try_submit(&self, problem: &str, source: &str) -> Option<Got> {
        let body = submission(problem, &[("main.c", source)]).to_string();
        self.try_send(
            "POST",
            &format!("{}/submissions", self.contest),
            "application/json",
            body.as_bytes(),
        )
    }

    /// Gives its id.
    #[track_caller]
    pub fn submit(&self, problem: &str, source: &str) -> String {
        self.try_submit(problem, source).unwrap().is(201).json()["id"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn report(&self, id: &str) -> Value {
        wait_for("a verdict", || {
            Some(self.api(&format!("submissions/{id}/report"))).filter(|it| !it.is_null())
        })
    }

    /// Submits it to `sum`, and waits.
    #[track_caller]
    pub fn verdict(&self, source: &str) -> Value {
        self.report(&self.submit("sum", source))["verdict"].clone()
    }

    #[track_caller]
    pub fn verdict_of_zip(&self, problem: &str, language: &str, files: &[(&str, &str)]) -> Value {
        let mut body = submission(problem, files);
        body["language_id"] = language.into();
        let submitted = self.api_send("POST", "submissions", &body).is(201).json();
        self.report(submitted["id"].as_str().unwrap())["verdict"].clone()
    }

    /// The events as they come.
    pub fn feed(&self, query: &str) -> impl Iterator<Item = Value> + use<> {
        let answer =
            self.open("GET", &format!("{}/event-feed{query}", self.contest), "", b"").unwrap();
        assert_eq!(answer.status(), 200);
        let lines = BufReader::new(answer.into_body().into_reader()).lines().map(Result::unwrap);
        lines.filter(|line| !line.is_empty()).map(|line| serde_json::from_str(&line).unwrap())
    }

    /// For an administrator: begins one, waits for it, and gives its page.
    pub fn rejudge(&self, scope: &str) -> Got {
        self.form("/admin/rejudge", &[("scope", scope)]).is(303);
        wait_for("the rejudge", || {
            Some(self.get("/admin/rejudge")).filter(|it| it.text.contains(">Apply<"))
        })
    }

    /// Each file of the zip at `path`.
    pub fn unzip(&self, path: &str) -> std::collections::BTreeMap<String, String> {
        let mut zip = zip::ZipArchive::new(Cursor::new(self.get(path).is(200).bytes)).unwrap();
        let count = zip.len();
        let file = |at| {
            let mut file = zip.by_index(at).unwrap();
            (file.name().unwrap().into(), std::io::read_to_string(&mut file).unwrap())
        };
        (0..count).map(file).collect()
    }
}

pub fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The body that submits these files in C.
pub fn submission(problem: &str, files: &[(&str, &str)]) -> Value {
    json!({ "problem_id": problem, "language_id": "c", "files": [{ "data": STANDARD.encode(zip_of(files)) }] })
}
