//! Accepts connections, up to the limits.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use rustix::net::Shutdown;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;

use super::dispatch::answer;
use super::shared::Server;
use super::tally::Tally;
use super::throttle::network_of;
use crate::model::Refusal;

const MOST_CONNECTIONS: usize = 4000;
/// A reverse proxy on this machine is not held to it.
const MOST_FROM_ONE_ADDRESS: usize = 500;
/// Files that are kept for judging and for the database.
const SPARE_FILES: u64 = 512;
const LONGEST_HEAD: usize = 32 << 10;
/// For a request's head. An idle connection is closed after it too.
const HEAD_TIME: Duration = Duration::from_secs(20);
const LINGER: Duration = Duration::from_secs(2);
const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 5\r\n\
    Content-Type: text/plain\r\n\r\nThe server is at its limit of connections. Try again shortly.\n";

pub fn bind(address: SocketAddr) -> Result<TcpListener, Refusal> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(1024)
    };
    listen().map_err(|error| {
        let help = "give --listen another port, as in `--listen 127.0.0.1:8081`";
        Refusal::new(format!("cannot listen on {address}: {error}"), help)
    })
}

/// Raises the limit on open files as far as it may, and gives the connections that fit under it.
fn room_for_connections() -> usize {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(MOST_CONNECTIONS as u64 + 8 * SPARE_FILES);
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    files.saturating_sub(SPARE_FILES).clamp(16, MOST_CONNECTIONS as u64) as usize
}

pub async fn accept(listener: TcpListener, server: Arc<Server>) -> Infallible {
    let (places, by_address) = (Arc::new(Semaphore::new(room_for_connections())), Tally::default());
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Out of files, most likely, until some connection closes.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let network = network_of(peer.ip());
        let most = if network.is_loopback() { MOST_CONNECTIONS } else { MOST_FROM_ONE_ADDRESS };
        let held = places.clone().try_acquire_owned().ok().zip(by_address.take(network, most));
        if held.is_none() {
            let _ = rustix::io::write(&stream, BUSY);
            continue;
        }
        let server = server.clone();
        tokio::spawn(async move {
            converse(stream, peer, server).await;
            drop(held);
        });
    }
}

async fn converse(mut stream: TcpStream, peer: SocketAddr, server: Arc<Server>) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| {
        let answered = answer(server.clone(), peer.ip().to_canonical(), request);
        async { Ok::<_, Infallible>(answered.await.0) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(LONGEST_HEAD);
    // A client that hangs up or talks nonsense is no news.
    let _ = http.serve_connection(TokioIo::new(&mut stream), service).await;
    let _ = rustix::net::shutdown(&stream, Shutdown::Write);
    let _ = tokio::time::timeout(LINGER, discard(&stream)).await;
}

/// Closing with a body unread would reset the connection before the client had read why.
async fn discard(stream: &TcpStream) {
    let mut unwanted = vec![0; 16 << 10];
    while stream.readable().await.is_ok() {
        match stream.try_read(&mut unwanted) {
            Ok(1..) => tokio::task::yield_now().await,
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
            _ => return,
        }
    }
}
