//! The page's files, compiled into the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use include_dir::{Dir, include_dir};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/board/page");

const MEDIA_TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
    (".js", "text/javascript; charset=utf-8"),
];

pub fn routes() -> Router {
    let mut router = Router::new();
    for file in ASSETS.files() {
        let name = file.path().to_string_lossy();
        if let Some(&(_, media_type)) = MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending)) {
            let path = format!("/{}", name.trim_end_matches("index.html"));
            router = router.route(&path, get(move || async move { ([(CONTENT_TYPE, media_type)], file.contents()) }));
        }
    }
    router
}
