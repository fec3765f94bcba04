//! A static file server that only this machine can reach.

use anyhow::{Result, anyhow};
use std::fs::File;
use std::path::{Component, Path};
use tiny_http::{Header, Response};

pub struct Server {
    listener: tiny_http::Server,
    base: &'static str,
}

impl Server {
    /// Port 0 takes any that is free. The site appears under the path `base`.
    pub fn bind(port: u16, base: &'static str) -> Result<Self> {
        let in_use = |error| anyhow!("Cannot listen on port {port}: {error}. Choose another with --port.");
        Ok(Self { listener: tiny_http::Server::http(("127.0.0.1", port)).map_err(in_use)?, base })
    }

    pub fn url(&self) -> String {
        format!("http://{}{}", self.listener.server_addr(), self.base)
    }

    pub fn serve(self, folder: &Path) {
        for request in self.listener.incoming_requests() {
            // A browser that has gone away is no reason to stop.
            let _sent = match self.open(folder, request.url()) {
                Some((file, content_type)) => request.respond(Response::from_file(file).with_header(content_type)),
                None => request.respond(Response::empty(404)),
            };
        }
    }

    fn open(&self, folder: &Path, url: &str) -> Option<(File, Header)> {
        let name = url.split('?').next()?.strip_prefix(self.base)?;
        let path = Path::new(if name.is_empty() { "index.html" } else { name });
        let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        let content_type = match path.extension().filter(|_| stays_inside)?.to_str()? {
            "html" => "text/html; charset=utf-8",
            "js" => "text/javascript",
            "css" => "text/css",
            "svg" => "image/svg+xml",
            "wasm" => "application/wasm",
            _ => return None,
        };
        Some((File::open(folder.join(path)).ok()?, Header::from_bytes("Content-Type", content_type).ok()?))
    }
}
