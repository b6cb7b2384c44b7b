//! `cribcheck completions` and `cribcheck man`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Outcome};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to complete for
    shell: Shell,
}

pub fn completions(args: CompletionsArgs) -> anyhow::Result<Outcome> {
    // The generator panics on a write error, so it writes to memory first.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "cribcheck", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Done)
}

/// One page for the whole program, with a section for each command.
pub fn man_page() -> anyhow::Result<Outcome> {
    let out = &mut io::stdout().lock();
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let overview = Man::new(program.clone());
    overview.render_title(out)?;
    overview.render_name_section(out)?;
    overview.render_synopsis_section(out)?;
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        let page = Man::new(command.clone());
        let mut sections = Vec::new();
        page.render_description_section(&mut sections)?;
        page.render_synopsis_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"CRIBCHECK {}\"", command.get_name().to_uppercase())?;
        out.write_all(String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    overview.render_version_section(out)?;
    Ok(Outcome::Done)
}
