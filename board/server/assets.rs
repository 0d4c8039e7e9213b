//! The page's files, compiled into the program. Each is served under its path in the repository, so that the modules'
//! imports are the same in both.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use include_dir::{Dir, DirEntry, include_dir};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/board/page");
static CLIENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/bindings/js/engine");

const MEDIA_TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
    (".js", "text/javascript; charset=utf-8"),
];

pub fn routes() -> Router {
    add_folder(add_folder(Router::new(), "/board/page", &PAGE), "/bindings/js/engine", &CLIENT)
}

fn add_folder(router: Router, top: &str, folder: &'static Dir) -> Router {
    folder.entries().iter().fold(router, |router, entry| match entry {
        DirEntry::Dir(inner) => add_folder(router, top, inner),
        DirEntry::File(file) => {
            let name = file.path().to_string_lossy();
            let Some(&(_, media_type)) = MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending)) else {
                return router;
            };
            let path = match &*name {
                "index.html" => "/".to_owned(),
                "watch/watch.html" => "/watch".to_owned(),
                _ => format!("{top}/{name}"),
            };
            router.route(&path, get(move || async move { ([(CONTENT_TYPE, media_type)], file.contents()) }))
        }
    })
}
