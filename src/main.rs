//! The `rolec` binary.

fn main() -> std::process::ExitCode {
    rolec::cli::main()
}
