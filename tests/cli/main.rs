//! Tests that drive the real binary. They share one executable, so they link once.

mod accuracy;
mod cohort;
mod concurrency;
mod damage;
mod durability;
mod evaluate;
mod formats;
mod identity;
mod ingest;
mod lexicon;
mod limits;
mod maintenance;
mod marathi;
mod methods;
mod query;
mod reports;
mod review;
mod semantic;
mod serve;
mod storage;
mod stored_index;
mod support;
