//! Asks the person at the terminal for a line.

use std::io::{self, IsTerminal, Write};

use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

const CTRL_C: u8 = 3;

/// `None` where there is no terminal, or nothing is typed.
pub fn ask(question: &str) -> Option<String> {
    io::stdin().is_terminal().then_some(())?;
    write!(io::stderr(), "{question} ").ok()?;
    let mut line = String::new();
    io::stdin().read_line(&mut line).ok()?;
    Some(line.trim_end_matches(['\r', '\n']).to_owned()).filter(|line| !line.is_empty())
}

/// As [`ask`], but what is typed is not shown.
pub fn ask_secretly(question: &str) -> Option<String> {
    let usual = tcgetattr(io::stdin()).ok()?;
    let mut quiet = usual.clone();
    // Ctrl-C only ends the line, since the signal would leave the terminal without its echo.
    quiet.local_modes.remove(LocalModes::ECHO | LocalModes::ISIG);
    quiet.special_codes[SpecialCodeIndex::VEOL] = CTRL_C;
    tcsetattr(io::stdin(), OptionalActions::Now, &quiet).ok()?;
    let typed = write!(io::stderr(), "{question} ").and_then(|()| {
        let mut line = [0; 1024];
        let length = rustix::io::read(io::stdin(), &mut line)?;
        Ok(line[..length].strip_suffix(b"\n").map(|it| String::from_utf8_lossy(it).into_owned()))
    });
    let _ = tcsetattr(io::stdin(), OptionalActions::Now, &usual);
    let _ = writeln!(io::stderr());
    typed.ok()?.filter(|line| !line.is_empty())
}
