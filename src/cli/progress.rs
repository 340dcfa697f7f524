//! A progress bar on stderr, shown only on a terminal.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::{clip, printable};
use crate::workflow::Progress;

const COUNTED: &str = "{msg} [{wide_bar}] {pos}/{len}, {eta} left";
const OPEN_ENDED: &str = "{msg} {spinner} {elapsed}";

/// There is one line to draw on, however many [`Bar`]s take turns at it.
static LINE: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::no_length);

/// Shows the time left where it can, and clears itself when dropped.
pub struct Bar(&'static ProgressBar);

impl Bar {
    pub fn new() -> Self {
        Self(&LINE)
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, total: Option<u64>) {
        let Self(bar) = self;
        if bar.is_hidden() {
            return;
        }
        let template = if total.is_some() { COUNTED } else { OPEN_ENDED };
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        bar.set_style(style.progress_chars("=> ").tick_chars(r"|/-\ "));
        bar.update(|state| {
            state.set_pos(0);
            state.set_len(total.unwrap_or(0));
        });
        bar.set_message(clip(&printable(stage.as_bytes()), 40));
        bar.reset();
        bar.enable_steady_tick(Duration::from_millis(100));
    }

    fn advance(&self) {
        self.0.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.disable_steady_tick();
        self.0.finish_and_clear();
    }
}

/// Takes the bar off the screen while `write` uses it.
pub fn aside<T>(write: impl FnOnce() -> T) -> T {
    if LINE.length().is_some() && !LINE.is_finished() { LINE.suspend(write) } else { write() }
}
