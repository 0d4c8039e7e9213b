//! Turns away requests that are not from our own page, and confines that page to this server.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// Room for a link to the longest game.
const MAX_TARGET: usize = 32 << 10;
/// Generous, because a browser sends the cookies of every other server on localhost.
const MAX_HEADERS: usize = 64 << 10;
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn screen(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&request, port) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

fn refusal(request: &Request, port: u16) -> Option<(StatusCode, &'static str)> {
    let headers = request.headers();
    let all = |name| headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
    let header_bytes: usize = headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum();

    // Host stops a foreign name that resolves to this machine; Origin stops another site's WebSocket.
    if !headers.contains_key(header::HOST) || !all(header::HOST).all(|host| is_ours(host, port)) {
        Some((StatusCode::FORBIDDEN, "foreign Host: use the address that neutron-board printed\n"))
    } else if !all(header::ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(|host| is_ours(host, port)))
    {
        Some((StatusCode::FORBIDDEN, "foreign Origin: only the board's own page may connect\n"))
    } else if request.uri().to_string().len() > MAX_TARGET {
        Some((StatusCode::URI_TOO_LONG, "the address is over 32 KiB\n"))
    } else if header_bytes > MAX_HEADERS {
        Some((StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "the headers are over 64 KiB\n"))
    } else if headers.contains_key(header::TRANSFER_ENCODING) || all(header::CONTENT_LENGTH).any(|size| size != "0") {
        Some((StatusCode::PAYLOAD_TOO_LARGE, "no request has a body\n"))
    } else {
        None
    }
}

fn is_ours(authority: &str, port: u16) -> bool {
    let (name, given_port) = authority.split_once(':').unwrap_or((authority, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given_port.parse() == Ok(port)
}
