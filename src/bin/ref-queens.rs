fn main() -> std::process::ExitCode {
    judge::queens_main()
}
