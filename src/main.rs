fn main() -> std::process::ExitCode {
    asmeant::cli::run().into()
}
