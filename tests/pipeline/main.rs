//! Passes, pipelines and RUN lines, against the small registry in `fixtures/`.

mod annotations;
mod cpp;
mod in_ir;
mod lit;
mod pipelines;
mod registry;
mod robustness;
mod support;
