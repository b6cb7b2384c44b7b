//! Another program, run against the clock.

use std::io::{self, Read, Write};
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::Duration;

use crossbeam_channel::RecvTimeoutError;

/// Feeds `input` to `command` and collects its output. `None` if it was killed after `time`.
pub(super) fn run(
    command: &mut Command,
    input: &[&[u8]],
    time: Duration,
) -> io::Result<Option<Output>> {
    // Ctrl-C must not reach the child, or a sound file would be recorded as one that crashes it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let piped = Stdio::piped;
    let mut child = command.stdin(piped()).stdout(piped()).stderr(piped()).spawn()?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        let (running, ended) = crossbeam_channel::bounded::<()>(0);
        let stdout = scope.spawn(move || {
            let _running = running;
            drain(stdout)
        });
        let stderr = scope.spawn(|| drain(stderr));
        // A child that stops reading has failed, and its status says how.
        scope
            .spawn(|| stdin.map(|mut pipe| input.iter().try_for_each(|part| pipe.write_all(part))));
        let is_late = ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        if is_late {
            child.kill()?;
        }
        let status = child.wait()?;
        let [stdout, stderr] = [stdout, stderr].map(|pipe| pipe.join().unwrap_or_default());
        Ok((!is_late).then_some(Output { status, stdout, stderr }))
    })
}

fn drain(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Output that is cut short fails to parse, which is reported.
    let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
    bytes
}
