//! What every long command shares: a progress bar, Ctrl-C, and counts in words.

use std::io::{self, IsTerminal};
use std::process;
use std::sync::Once;

use cribcheck::engine::Stop;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::{Outcome, terminal};

/// A bar for bytes, on a terminal only; `total` is not worked out otherwise.
pub fn bar(total: impl FnOnce() -> u64) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let template =
        "{wide_bar} {decimal_bytes}/{decimal_total_bytes}, {decimal_bytes_per_sec}, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(total()).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A bar for work that reports the bytes done and the total.
pub fn reporter() -> impl FnMut(u64, u64) {
    let bar = bar(|| 0);
    move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}

/// While this lives, Ctrl-C asks for a clean stop. A second one, or a later one, ends the process.
pub struct Interrupt(pub Stop);

impl Interrupt {
    pub fn catch() -> Self {
        static HANDLER: Once = Once::new();
        let stop = Stop::default();
        let requested = stop.clone();
        // Without a handler Ctrl-C is a crash, which an index survives too.
        HANDLER.call_once(|| {
            drop(ctrlc::set_handler(move || {
                if requested.request() {
                    process::exit(Outcome::Failed as i32);
                }
                terminal::note("Stopping; press Ctrl-C again to quit at once");
            }))
        });
        Self(stop)
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        self.0.request();
    }
}

/// "1 document" or "2 documents".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
