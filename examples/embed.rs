//! Prints the vector of each line of standard input, as a JSON array.
//!
//!     cargo run --release --example embed [MODEL] < sentences.txt

use std::{env, io};

use cribcheck::semantic::{DEFAULT_MODEL, Model};

fn main() -> anyhow::Result<()> {
    let name = env::args().nth(1).unwrap_or_else(|| DEFAULT_MODEL.to_owned());
    let lines: Vec<String> = io::stdin().lines().collect::<Result<_, _>>()?;
    for vector in Model::load(&name, |_, _| {})?.embed(&lines) {
        println!("{}", serde_json::to_string(&vector)?);
    }
    Ok(())
}
