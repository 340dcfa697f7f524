//! A whole contest in a real browser, by keyboard alone and at a phone's width, with markup in
//! every text that a person can write.

use super::chromium::Browser;
use super::*;

const MARKUP: &str = "<img src=x onerror=\"document.title='run'\"></pre><u>&amp;";

#[track_caller]
fn assert_sound(browser: &mut Browser) {
    let faults = browser.evaluate(
        "[document.title == 'run' && 'a script ran',
          document.querySelector('img, u') && 'markup was taken as such',
          document.documentElement.scrollWidth > innerWidth && 'the page is too wide',
          [...document.querySelectorAll('input:not([type=hidden]), select, textarea')]
              .some((it) => !it.labels.length && !it.ariaLabel) && 'a field has no label',
          document.querySelectorAll('h1').length != 1 && 'it has no one heading'].filter(Boolean)",
    );
    assert_eq!(faults, json!([]), "{}", browser.evaluate("location.href"));
    assert_eq!(browser.complaints, [""; 0]);
}

/// The page comes to say so, and is not loaded again for that.
#[track_caller]
fn assert_learns(browser: &mut Browser, text: &str, cause: impl FnOnce()) {
    browser.evaluate("window.isSamePage = true");
    cause();
    browser.wait_for_text(text);
    assert_eq!(browser.evaluate("window.isSamePage"), true);
    assert_sound(browser);
}

#[test]
#[ignore = "needs Chromium"]
fn a_whole_contest_works_by_keyboard_on_a_phone_and_markup_stays_text() {
    let keys = |duration: &str| {
        format!("title = {}\nduration = \"{duration}\"\nfreeze = \"{duration}\"", json!(MARKUP))
    };
    let env = contest(&keys("1h"));
    let statement = format!(
        "# Adding up\n\nPrint $\\color{{red}} a^2$. `{MARKUP}`\n\n| n |\n|--:|\n| 1 |\n\n<script>document.title='run'</script>"
    );
    env.write("cases/sum/statement.md", statement);
    env.write("cases/sum/secret/2.out", format!("{SECRET}\n"));
    let served = Served::start(&env);
    let (mut admin, mut team) =
        (Browser::open(&env, "admin", 360), Browser::open(&env, "team", 360));

    admin.visit(&served.url);
    admin.fill("username", "boss");
    admin.fill("password", "boss-pass");
    admin.follow("Sign in");
    admin.follow("Accounts");
    admin.fill("username", "cy");
    admin.fill("name", MARKUP);
    admin.follow("Add");
    admin.wait_for_text("cannot be shown again");
    assert_sound(&mut admin);
    admin.follow("Back to");
    admin.follow("Make a code");
    assert_sound(&mut admin);

    team.visit(admin.evaluate("document.querySelector('.command').innerText").as_str().unwrap());
    assert_sound(&mut team);
    for (field, text) in [("name", MARKUP), ("username", "dee"), ("password", "dee-password")] {
        team.fill(field, text);
    }
    team.follow("Join");
    team.wait_for_text("appear here when the contest starts");
    admin.follow("Admin");
    assert_learns(&mut team, "Adding up", || admin.follow("Start now"));
    team.wait_for_text("Ends in");

    team.follow("Adding up");
    assert_sound(&mut team);
    assert_eq!(
        team.evaluate("getComputedStyle(document.querySelector('.text td')).textAlign"),
        "right"
    );
    assert_eq!(
        team.evaluate("document.querySelector('msup').getBoundingClientRect().width > 0"),
        true
    );
    team.call(
        "Browser.grantPermissions",
        json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
    );
    team.activate("Copy");
    team.wait_for_text("Copied");
    assert_eq!(team.evaluate("navigator.clipboard.readText()"), "1 2\n");

    let noisy = format!(
        "#include <stdio.h>\n#include <unistd.h>\nint main() {{ sleep(1); puts({}); }}",
        json!(MARKUP)
    );
    team.fill("source", &noisy);
    team.tab_to("language");
    team.activate("Submit");
    team.wait_for_text("hoose its language");
    assert_eq!(team.evaluate("document.querySelector('textarea').value"), noisy);
    team.evaluate("document.querySelector('select').value = 'c'");
    team.follow("Submit");
    assert_learns(&mut team, "wrong answer", || {});
    team.follow("A. Adding up");
    team.choose_file(&env.write("sum.c", RIGHT));
    team.tab_to("language");
    team.follow("Submit");
    team.wait_for_text("wrong answer");

    admin.follow("Questions");
    team.follow("Questions");
    team.fill("text", MARKUP);
    assert_learns(&mut admin, "not answered yet", || team.follow("Ask"));
    admin.tab_to("Answer");
    admin.fill("text", &format!("We will look: {MARKUP}"));
    assert_learns(&mut team, "We will look", || admin.follow("Answer everyone"));

    env.write("cases/sum/secret/2.out", "734830\n");
    admin.follow("Admin");
    admin.follow("Rejudge");
    admin.wait_for_text("1 result would change");
    admin.wait_for_text("Apply");
    assert_sound(&mut admin);
    team.follow("Submissions");
    assert_learns(&mut team, "accepted", || admin.follow("Apply"));
    admin.fill("by", "10m");
    admin.follow("Extend");
    admin.wait_for_text("extended the contest by 0:10:00");
    admin.visit(&format!("{}/submissions/1", served.url));
    admin.activate("Every case");
    assert_sound(&mut admin);

    team.follow("Scoreboard");
    team.wait_for_text("2 waiting");
    let start: jiff::Timestamp =
        served.anonymous().api("")["start_time"].as_str().unwrap().parse().unwrap();
    configure(
        &env,
        &keys(&format!("{}ms", jiff::Timestamp::now().as_millisecond() - start.as_millisecond())),
    );
    admin.follow("Admin");
    admin.follow("Load the problems");
    assert_learns(&mut team, "2 tries", || admin.follow("Unfreeze"));
    admin.follow("Make the results final");
    let gradebook = admin.evaluate("fetch('/admin/gradebook.csv').then((answer) => answer.text())");
    assert!(gradebook.as_str().unwrap().contains(",100,100,dee,"), "{gradebook}");
    assert_sound(&mut admin);

    team.visit(&format!("{}/nowhere", served.url));
    assert_sound(&mut team);
    team.follow("Sign out");
    team.follow("Scoreboard");
    assert_learns(&mut team, "The server does not answer", || drop(served));
}
