fn main() -> std::process::ExitCode {
    judge::judge_main()
}
