//! The language server. It answers from the texts that the editor sends, and never writes a file.

mod actions;
mod candidates;
mod client;
mod completion;
mod cursor;
mod diagnostics;
mod document;
mod editor;
mod edits;
mod failure;
mod hover;
mod markup;
mod outline;
mod positions;
mod server;
mod transport;
mod workspace;

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;

use server::Server;

/// How often an idle server looks at the settings. Not every editor watches files, and none does outside its project.
const IDLE_CHECK: Duration = Duration::from_secs(1);
/// How many messages may be read ahead.
const QUEUE: usize = 64;

/// Serves one editor on standard input and output, until it says `exit` or goes away.
pub fn serve(hermes_version: Option<crate::catalog::Version>) -> anyhow::Result<()> {
    // The message of a panic may quote the document, and editors keep standard error in a log.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("asmeant: internal error at {}", panic.location().map(ToString::to_string).unwrap_or_default());
    }));
    let mut server = Server::new(hermes_version);
    match run(&mut server) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot talk to the editor"),
        _ if server.is_shut_down() => Ok(()),
        // The protocol asks for this status when the end comes without `shutdown`.
        _ => std::process::exit(1),
    }
}

fn run(server: &mut Server) -> io::Result<()> {
    let (sender, inbox) = mpsc::sync_channel(QUEUE);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| transport::read(&mut input).transpose()).try_for_each(|read| sender.send(read).ok())
    });
    let mut output = io::BufWriter::new(io::stdout().lock());
    let mut send = |server: &mut Server| server.take_output().iter().try_for_each(|message| message.write(&mut output));
    loop {
        // Diagnostics wait until no message does, so that fast typing in a large file builds no backlog.
        let next = inbox.try_recv().or_else(|_| {
            server.publish();
            send(server).map_or_else(|error| Ok(Err(error)), |()| inbox.recv_timeout(IDLE_CHECK))
        });
        match next {
            Ok(Ok(incoming)) if incoming.is_exit() => return Ok(()),
            Ok(incoming) => server.handle(incoming?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        send(server)?;
    }
}
