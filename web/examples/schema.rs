//! Prints the modules' requests and answers as an OpenAPI document, from which `npm run api:wasm` makes the client's types.

use prose_web::{editor, player};
use utoipa::OpenApi;

#[derive(OpenApi)]
#[openapi(components(schemas(editor::Message, editor::Answer, player::Request)))]
struct Document;

fn main() -> serde_json::Result<()> {
    Document::openapi().to_json().map(|json| println!("{json}"))
}
