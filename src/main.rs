//! The `oddsmith` command.

mod cli;

fn main() {
    cli::main()
}
