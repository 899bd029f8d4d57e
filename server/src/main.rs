fn main() -> std::process::ExitCode {
    dsh_stall_guard::cli::run()
}
