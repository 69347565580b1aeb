//! Types, values and records. All are immutable once built, and shared between evaluations.

pub mod anonymous;
mod convert;
mod print;
mod record;
mod term;
mod types;
mod value;

pub use print::{Brief, RecordText};
pub use record::{Assertion, Body, Class, Def, Field, Layout, Parameter, Place, fresh_id};
pub use term::{Call, Free, Head, Summary, Term};
pub use types::{Lineage, Type};
pub use value::{Dag, Value};
