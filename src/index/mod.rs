//! Documents into storage, and a suspicious text into candidate regions.
