//! The `panoply` command.

fn main() -> std::process::ExitCode {
    panoply_cli::__private::main()
}
