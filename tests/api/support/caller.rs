use std::net::SocketAddr;

use reqwest::header::{HeaderMap, HeaderName};
use reqwest::{Client, Method, Response};
use serde_json::Value;

#[derive(Clone)]
pub struct Caller {
    pub address: SocketAddr,
    pub headers: HeaderMap,
    client: Client,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Caller {
    pub fn new(address: SocketAddr) -> Self {
        Self { address, headers: HeaderMap::new(), client: Client::builder().no_proxy().build().unwrap() }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut caller = self.clone();
        caller.headers.insert(HeaderName::from_static(name), value.parse().unwrap());
        caller
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {token}"))
    }

    pub fn with_cookie_from(&self, reply: &Reply) -> Self {
        self.with_header("cookie", reply.header("set-cookie").unwrap().split(';').next().unwrap())
    }

    async fn begin(&self, method: Method, path: &str, body: Vec<u8>) -> Response {
        let request = self.client.request(method, format!("http://{}/api/v1{path}", self.address));
        request.headers(self.headers.clone()).body(body).send().await.unwrap()
    }

    /// The status, and why if it is a refusal. It does not wait for the end of a stream.
    pub async fn attempt(&self, method: Method, path: &str) -> (u16, String) {
        let response = self.begin(method, path, r#"{"name": "player"}"#.into()).await;
        let status = response.status().as_u16();
        let problem: Value = if status >= 400 { response.json().await.unwrap() } else { Value::Null };
        (status, problem["detail"].as_str().unwrap_or_default().to_owned())
    }

    pub async fn send(&self, method: Method, path: &str, body: impl Into<Vec<u8>>) -> Reply {
        let response = self.begin(method, path, body.into()).await;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Reply { status, headers, body: response.bytes().await.unwrap().into() }
    }

    /// For an answer that is read as it comes.
    pub async fn open(&self, path: &str) -> reqwest::Response {
        let request = self.client.get(format!("http://{}/api/v1{path}", self.address));
        request.headers(self.headers.clone()).send().await.unwrap()
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.send(Method::GET, path, "").await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        self.send(Method::DELETE, path, "").await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        self.send(Method::POST, path, body.to_string()).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Reply {
        self.put_file(path, body.to_string()).await
    }

    pub async fn put_file(&self, path: &str, file: impl Into<Vec<u8>>) -> Reply {
        self.send(Method::PUT, path, file).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Reply {
        self.send(Method::PATCH, path, body.to_string()).await
    }
}

impl Reply {
    /// Also holds every error to the form of problem JSON.
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        if status >= 400 {
            assert_eq!(self.header("content-type"), Some("application/problem+json"));
            assert_eq!(self.json()["status"], status);
        }
        self
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn text_at(&self, pointer: &str) -> String {
        self.json()
            .pointer(pointer)
            .and_then(Value::as_str)
            .unwrap_or_else(|| panic!("{}", self.text()))
            .to_owned()
    }
}
