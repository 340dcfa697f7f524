fn main() -> std::process::ExitCode {
    judge::knight_main()
}
