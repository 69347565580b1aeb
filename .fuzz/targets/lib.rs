//! What the fuzz targets share. `docs/performance.md` says how to run them.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use mlir_analyzer::base::{Cancel, Diagnostic, STACK_SIZE};
use mlir_analyzer::workspace::{Analysis, MlirChoice, Refusal, Settings, Workspace, Workspaces};

type Analyze = fn(&Workspace, &Arc<Path>, &str, &Cancel) -> Result<Analysis, Refusal>;

/// Analyses `text` as a file of no project, on a stack as large as the product's.
pub fn check(text: &str, analyze: Analyze) {
    static PATH: LazyLock<Arc<Path>> = LazyLock::new(|| std::env::temp_dir().join("fuzzed").into());
    static WORKSPACE: LazyLock<Arc<Workspace>> = LazyLock::new(|| {
        Workspaces::new(Settings { mlir: Some(MlirChoice::Bundled), ..Settings::default() })
            .of(&PATH)
    });
    let run = || {
        let analysis = analyze(&WORKSPACE, &PATH, text, &Cancel::default());
        analysis.iter().flat_map(|it| &it.diagnostics).for_each(|it| assert_inside(it, text));
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, run)
            .expect("a thread");
    });
}

fn assert_inside(found: &Diagnostic, text: &str) {
    let related = found.related.iter().filter(|it| it.path.is_none()).map(|it| it.span);
    let edits = found.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
    for span in related.chain(edits).chain([found.span]) {
        assert!(text.get(span.range()).is_some(), "{found:?}");
    }
}
