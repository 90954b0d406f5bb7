use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What Linux and macOS give the main thread, and the deepest scripts are sized for. Windows gives it 1 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::io::Result<ExitCode> {
    let command = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(prose_studio::cli::main)?;
    Ok(command.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
