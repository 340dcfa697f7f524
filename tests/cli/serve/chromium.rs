//! Drives headless Chromium through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::harness::wait_for;
use crate::support::{TestEnv, chromium_flags};

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
    session: Value,
    /// What pages threw, and what their content security policy blocked.
    pub complaints: Vec<String>,
}

impl Browser {
    /// Each `profile` has its own cookies.
    pub fn open(env: &TestEnv, profile: &str, width: u32) -> Self {
        let mut process = Command::new("sh")
            .args([
                "-c",
                "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null",
                "sh",
                "--remote-debugging-pipe",
            ])
            .args(chromium_flags(&env.beside("home").join(profile)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, answers, calls: 0, session: Value::Null, complaints: Vec::new() };
        let target =
            browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"]
                .clone();
        let attached =
            browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = attached["sessionId"].clone();
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        self.calls
    }

    /// Null if it failed, as while a page is being replaced.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            match message["method"].as_str() {
                Some("Page.javascriptDialogOpening") => {
                    self.send("Page.handleJavaScriptDialog", json!({ "accept": true }));
                }
                Some("Log.entryAdded") if message["params"]["entry"]["source"] != "security" => {}
                Some("Log.entryAdded" | "Runtime.exceptionThrown") => {
                    self.complaints.push(message.to_string())
                }
                _ if message["id"] == id => return message["result"].clone(),
                _ => {}
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", params)["result"]["value"].clone()
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let condition = format!("document.readyState == 'complete' && Boolean({condition})");
        wait_for(&condition, || (self.evaluate(&condition) == true).then_some(()));
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait_until(&format!("document.body.innerText.includes({})", json!(text)));
    }

    pub fn visit(&mut self, url: &str) {
        self.leave(|browser| drop(browser.call("Page.navigate", json!({ "url": url }))));
    }

    /// Does what leads to another page, and waits for that.
    #[track_caller]
    pub fn leave(&mut self, act: impl FnOnce(&mut Self)) {
        self.evaluate("window.isOldPage = true");
        act(self);
        self.wait_until("!window.isOldPage");
    }

    fn press(&mut self, key: &str, code: u32, text: &str) {
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses Tab until the focus is on something with this name, or whose text starts so.
    #[track_caller]
    pub fn tab_to(&mut self, wanted: &str) {
        let is_there = format!(
            "(it => it != document.body && (it.name == {0} || it.innerText.startsWith({0})))(document.activeElement)",
            json!(wanted)
        );
        for _ in 0..200 {
            if self.evaluate(&is_there) == true {
                return;
            }
            self.press("Tab", 9, "");
        }
        panic!(
            "the keyboard cannot reach `{wanted}` in {}",
            self.evaluate("document.body.innerText")
        );
    }

    #[track_caller]
    pub fn fill(&mut self, field: &str, text: &str) {
        self.tab_to(field);
        self.call("Input.insertText", json!({ "text": text }));
    }

    #[track_caller]
    pub fn activate(&mut self, label: &str) {
        self.tab_to(label);
        self.press("Enter", 13, "\r");
    }

    #[track_caller]
    pub fn follow(&mut self, label: &str) {
        self.leave(|browser| browser.activate(label));
    }

    pub fn choose_file(&mut self, path: &std::path::Path) {
        let found = self.call(
            "Runtime.evaluate",
            json!({ "expression": "document.querySelector('[type=file]')" }),
        );
        self.call(
            "DOM.setFileInputFiles",
            json!({ "files": [path], "objectId": found["result"]["objectId"] }),
        );
    }
}

impl Drop for Browser {
    /// It ends, with its helpers, once its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
