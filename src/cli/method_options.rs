//! Flags that choose and tune a detection method.

use cribcheck::detect::Settings;

#[derive(clap::Args)]
pub struct MethodOptions {
    /// Drop passages of fewer words, stop words included
    #[arg(long, value_name = "N", default_value_t = Settings::default().min_words)]
    min_words: u32,
}

impl MethodOptions {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        Ok(Settings { min_words: self.min_words, ..Settings::default() })
    }
}
