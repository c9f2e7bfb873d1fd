//! The floor for the benchmark: reads files on all cores, drains saphyr's events, and does nothing else.

use std::thread;

fn drain(paths: &[String]) -> usize {
    let events = |path| {
        saphyr_parser::Parser::new_from_str(&std::fs::read_to_string(path).unwrap()).take_while(Result::is_ok).count()
    };
    paths.iter().map(events).sum()
}

fn main() {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let events: usize = match paths.len() {
        0 | 1 => drain(&paths),
        count => thread::scope(|scope| {
            let shares = paths.chunks(count.div_ceil(thread::available_parallelism().map_or(1, usize::from)));
            let workers: Vec<_> = shares.map(|share| scope.spawn(|| drain(share))).collect();
            workers.into_iter().map(|worker| worker.join().unwrap()).sum()
        }),
    };
    println!("{events}");
}
