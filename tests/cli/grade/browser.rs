//! The pages in a real browser, with names and outputs full of markup.

use assert_cmd::Command;
use serde_json::json;

use super::*;
use crate::support::chromium_flags;

const NAME: &str = "<img src=x onerror=\"document.title='run'\">&amp;";
const OUTPUT: &str = "</noscript></pre><script>document.title='run'</script><u>";

/// Loads a page at a phone's width, and gives what the body of the function `probe` returns.
fn inspect(env: &TestEnv, page: &str, scheme: u8, probe: &str) -> Value {
    let script = format!(
        "<script>addEventListener('load', () => {{
            const all = (selector) => [...document.querySelectorAll(selector)];
            document.documentElement.style.width = '340px';
            const found = encodeURIComponent(JSON.stringify((() => {{ {probe} }})()));
            document.documentElement.innerHTML = 'found:' + found + ':';
        }});</script>"
    );
    // A feedback page allows no script at all, so the probe goes before that rule.
    let html = read(env, page).replacen("<head>", &format!("<head>{script}"), 1);
    let output = Command::new("chromium")
        .args(chromium_flags(&env.beside("home")))
        .arg("--dump-dom")
        .arg("--window-size=340,700")
        .arg(format!("--blink-settings=preferredColorScheme={scheme}"))
        .arg(env.write("probed.html", html))
        .timeout(std::time::Duration::from_secs(300))
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let found =
        dom.split_once("<body>found:").expect("the probe ends").1.split(':').next().unwrap();
    let mut pieces = found.split('%');
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn the_pages_work_on_a_phone_and_markup_stays_text() {
    let env = env_with_sum();
    let noisy = format!("#!/bin/sh\necho \"{OUTPUT}\"; echo \"{OUTPUT}\" >&2\n");
    hand_in(
        &env,
        &[(&format!("{NAME}/sum"), &noisy), ("ann/sum", MOSTLY_RIGHT), ("bob/sum", RIGHT)],
    );
    hand_in(&env, &[(&format!("bob/sum {NAME}"), WRONG)]);
    grade(&env, "marks", &[]).success();
    let state = format!(
        "title: document.title, foreign: all('img, u, link, [src]').length,
        fits: all('body, dialog').every((box) => box.scrollWidth <= box.clientWidth),
        shown: all('pre').some((pre) => pre.innerText.includes({})),
        dark: getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 64",
        json!(OUTPUT).to_string().replace('<', "\\u003c")
    );

    let probe = format!(
        "const names = () => all('tbody tr:not([hidden]) a').map((link) => link.textContent);
        const sorted = [0, 1].map(() => (all('th button')[2].click(), names()));
        all('tbody a')[0].click();
        const filter = all('#filter')[0];
        filter.value = 'BOB';
        filter.dispatchEvent(new Event('input'));
        return {{ sorted, filtered: names(), opened: all('dialog[open] h1')[0].innerText, {state} }};"
    );
    let expected = json!({
        "sorted": [["bob", "ann", NAME], [NAME, "ann", "bob"]], "filtered": ["bob"], "opened": NAME,
        "title": "Marks", "foreign": 0, "fits": true, "shown": true, "dark": true,
    });
    assert_eq!(inspect(&env, "marks/index.html", 0, &probe), expected);

    let page = format!("marks/{}", rows(&env, "marks", &["feedback"])[0]);
    let title = format!("Feedback for {NAME}");
    let expected =
        json!({"title": title, "foreign": 0, "fits": true, "shown": true, "dark": false});
    assert_eq!(inspect(&env, &page, 1, &format!("return {{ {state} }};")), expected);
}
