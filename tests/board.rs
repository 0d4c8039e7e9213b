//! `neutron-board` as a server, with the real engine behind it. The page's tests are in `browser/`.
#![cfg(feature = "board")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessesToUpdate, System};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(60);

fn board(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_neutron-board"));
    command.arg("--no-open").args(args);
    command
}

/// What the program says when it will not start.
fn refusal(args: &[&str]) -> String {
    let output = board(args).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn start(args: &[&str]) -> Self {
        let mut child = board(args).args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.split('/').next()).expect(&url);
        Self { child, host: format!("127.0.0.1:{port}") }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn request(&self, target: &str, headers: &str) -> String {
        let mut stream = self.connect();
        stream.write_all(format!("GET {target} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn status(&self, target: &str, headers: &str) -> u16 {
        self.request(target, headers)[9..12].parse().unwrap()
    }

    fn own_host(&self) -> String {
        format!("Host: {}\r\n", self.host)
    }

    fn socket(&self, role: &str) -> Tab {
        Tab(tungstenite::client(format!("ws://{}/engine/{role}", self.host), self.connect()).unwrap().0)
    }

    /// A socket whose engine has greeted.
    fn tab(&self, role: &str) -> Tab {
        let mut tab = self.socket(role);
        tab.until("readyok");
        tab
    }

    fn engines(&self, system: &mut System) -> Vec<Pid> {
        system.refresh_processes(ProcessesToUpdate::All, true);
        let ours = Some(Pid::from_u32(self.child.id()));
        let children = system.processes().values().filter(|p| p.parent() == ours && p.thread_kind().is_none());
        children.map(sysinfo::Process::pid).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

struct Tab(WebSocket<TcpStream>);

impl Tab {
    fn send(&mut self, line: &str) {
        self.0.send(Message::text(line)).unwrap();
    }

    fn until(&mut self, start: &str) -> String {
        loop {
            match self.0.read().unwrap() {
                Message::Text(line) if line.starts_with(start) => return line.to_string(),
                Message::Close(frame) => panic!("closed before {start:?}: {frame:?}"),
                _ => {}
            }
        }
    }

    fn fen(&mut self) -> String {
        self.send("query fen");
        self.until("response")
    }

    /// The reason for which the server closes the socket, which must be the next thing it says.
    fn farewell(&mut self) -> String {
        match self.0.read().unwrap() {
            Message::Close(Some(frame)) => frame.reason.to_string(),
            other => panic!("expected a close frame, not {other:?}"),
        }
    }
}

#[test]
fn serves_every_asset_and_nothing_else() {
    let server = Server::start(&[]);
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths = vec![root.join("board/page"), root.join("bindings/js/engine/connection.js")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        let address = name.replace("board/page/index.html", "").replace("board/page/watch/watch.html", "watch");
        let response = server.request(&format!("/{address}"), &server.own_host());
        assert!(response.ends_with(&std::fs::read_to_string(&path).unwrap()), "{name} is not served");
        assert!(response.contains("content-security-policy: default-src 'self'"));
    }
    assert_eq!(server.status("/live.json", &server.own_host()), 404);
    assert_eq!(server.status("/../main.rs", &server.own_host()), 404);
}

#[test]
fn refuses_a_foreign_host_or_origin() {
    let server = Server::start(&[]);
    let (own, port) = (server.own_host(), server.host.split_once(':').unwrap().1);
    assert_eq!(server.status("/", &format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n")), 200);
    for headers in [
        String::new(),
        format!("Host: board.example:{port}\r\n"),
        format!("Host: 127.0.0.1.example:{port}\r\n"),
        format!("{own}Host: board.example\r\n"),
        format!("{own}Origin: http://board.example:{port}\r\n"),
        format!("{own}Origin: http://127.0.0.1:1\r\n"),
        format!("{own}Origin: null\r\n"),
    ] {
        assert_eq!(server.status("/", &headers), 403, "{headers}");
    }

    let mut upgrade = format!("ws://{}/engine/search", server.host).into_client_request().unwrap();
    upgrade.headers_mut().insert("Origin", "http://board.example".parse().unwrap());
    let error = tungstenite::client(upgrade, server.connect()).unwrap_err();
    assert!(error.to_string().contains("403"), "{error}");
}

#[test]
fn refuses_what_is_oversized() {
    let server = Server::start(&[]);
    let own = server.own_host();
    assert_eq!(server.status(&format!("/?moves={}", "c3a3,c1c4+".repeat(2000)), &own), 200);
    assert_eq!(server.status(&format!("/?{}", "a".repeat(40_000)), &own), 414);
    assert_eq!(server.status("/", &format!("{own}Cookie: {}\r\n", "a".repeat(70_000))), 431);
    assert_eq!(server.status("/", &format!("{own}Content-Length: 1000000000\r\n")), 413);

    let mut tab = server.tab("rules");
    // The server may hang up before it has all of the message.
    tab.0.send(Message::text(format!("query fen{}", " ".repeat(70_000)))).ok();
    assert!(!matches!(tab.0.read(), Ok(Message::Text(_))));
    assert!(server.tab("rules").fen().contains("ppppp"));
}

#[test]
fn the_page_cannot_name_a_path_or_break_a_line() {
    let server = Server::start(&[]);
    for (line, reason) in [
        ("setoption name Table Path value tables", "the page may not send that command"),
        ("position startpos\nquery fen", "a command is one line of printable ASCII"),
    ] {
        let mut tab = server.tab("search");
        tab.send(line);
        assert_eq!(tab.farewell(), reason);
    }
}

#[test]
fn tabs_do_not_disturb_each_other() {
    let server = Server::start(&[]);
    let (mut first, mut second) = (server.tab("rules"), server.tab("rules"));
    first.send("position startpos moves b1b4");
    second.send("setoption name Variant value neutron45");
    assert_eq!(first.fen(), "response ppppp/1P3/2*2/5/P1PPP b n 1");
    drop(first);
    assert_eq!(second.fen(), "response xppnppx/c1hhh1c/7/3*3/7/C1HHH1C/xPPNPPx w p 1");
}

#[test]
fn a_closed_tab_ends_its_search() {
    let server = Server::start(&[]);
    let mut system = System::new();
    let mut tab = server.tab("search");
    tab.send("setoption name Variant value neutron45");
    // The end of its input alone would not stop this search.
    tab.send(r#"job search {"movetime":600000}"#);
    tab.until("info string progress");
    assert_eq!(server.engines(&mut system).len(), 1);
    drop(tab);
    let start = Instant::now();
    while !server.engines(&mut system).is_empty() {
        assert!(start.elapsed() < PATIENCE, "the engine outlived its tab");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn the_number_of_engines_is_bounded() {
    let server = Server::start(&[]);
    let mut tabs: Vec<_> = (0..48).map(|_| server.tab("rules")).collect();
    assert_eq!(server.socket("search").farewell(), "48 engines are running already; close another tab");
    assert_eq!(server.engines(&mut System::new()).len(), 48);
    // The server says farewell only after it has freed the place.
    tabs[0].send("quit");
    tabs[0].farewell();
    assert!(server.tab("search").fen().contains("ppppp"));
}

#[test]
fn a_crash_is_reported_and_the_next_socket_gets_a_new_engine() {
    let server = Server::start(&[]);
    let mut system = System::new();
    let mut tab = server.tab("search");
    let engine = server.engines(&mut system)[0];
    assert!(system.process(engine).unwrap().kill());
    assert!(tab.farewell().starts_with("the engine crashed ("));
    assert!(server.tab("search").fen().contains("ppppp"));
}

#[test]
fn options_reach_the_engines_that_search() {
    let server = Server::start(&["--engine", env!("CARGO_BIN_EXE_neutron"), "--option", "Move Limit=1"]);
    let mut tab = server.tab("search");
    tab.send("position startpos moves b1b4 c3d4,d5a2");
    tab.send("query reason");
    assert_eq!(tab.until("response"), "response move limit");
}

#[test]
fn a_watched_file_is_served_as_it_is_now() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("live.json");
    let server = Server::start(&["--watch", file.to_str().unwrap()]);
    assert_eq!(server.status("/live.json", &server.own_host()), 204);
    for text in ["{\"version\":1}", "{}"] {
        std::fs::write(&file, text).unwrap();
        assert!(server.request("/live.json", &server.own_host()).ends_with(text));
    }
}

#[test]
fn trouble_at_the_start_is_explained() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    assert!(refusal(&["--port", &port]).contains(&format!("port {port} is in use")));
    assert!(refusal(&["--engine", "no/such/engine"]).contains("cannot start the engine no/such/engine"));
    assert!(refusal(&["--option", "Wings=2"]).contains("Wings"));
    #[cfg(unix)]
    assert!(refusal(&["--engine", "true"]).contains("ended without answering `ugi`"));
}
