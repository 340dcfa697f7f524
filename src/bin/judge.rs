// It is set here so that a program that links the library can choose its own.
#[allow(unsafe_code)]
#[path = "../sandbox/sys/allocator.rs"]
mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> std::process::ExitCode {
    judge::judge_main()
}
