//! Gathers every subject's routes into the router and its OpenAPI document.

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::middleware::{from_fn_with_state, map_request_with_state};
use axum::routing::get;
use bytes::Bytes;
use tower_http::CompressionLevel;
use tower_http::compression::predicate::NotForContentType;
use tower_http::compression::{CompressionLayer, DefaultPredicate, Predicate};
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa::openapi::path::{ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, Required, ResponseBuilder};
use utoipa::{OpenApi, PartialSchema};
use utoipa_axum::router::OpenApiRouter;

use crate::app::App;
use crate::platform::error::{Error, Problem};
use crate::platform::http;
use crate::{
    accounts, admin, analysis, classes, delivery, examples, folders, operations, play, realtime, review,
    scripts, settings, signup, sync,
};

pub type Routes = OpenApiRouter<App>;

const PAGE_POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; \
                           base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

#[derive(OpenApi)]
#[openapi(
    info(title = "Prose Studio"),
    servers((url = "/api/v1")),
    security(("token" = []), ("session" = [])),
    components(schemas(Problem, realtime::Event, play::Command, play::Report))
)]
struct Document;

fn routes() -> (Router<App>, String) {
    let (api, mut document) = Routes::with_openapi(Document::openapi())
        .merge(accounts::routes())
        .merge(admin::routes())
        .merge(signup::routes())
        .merge(settings::routes())
        .merge(scripts::routes())
        .merge(analysis::routes())
        .merge(delivery::routes())
        .merge(classes::routes())
        .merge(folders::routes())
        .merge(review::routes())
        .merge(operations::routes())
        .merge(play::routes())
        .merge(examples::routes())
        .merge(sync::routes())
        .merge(realtime::routes())
        .split_for_parts();
    complete(&mut document);
    (api, document.to_json().expect("the OpenAPI document is plain data"))
}

pub fn document() -> String {
    routes().1
}

pub fn router(app: App, page: Router) -> Router {
    let (api, document) = routes();
    let api = api
        .route("/openapi.json", get(([(header::CONTENT_TYPE, http::JSON)], Bytes::from(document))))
        .fallback(async || Error::NotFound("such address in the API".to_owned()))
        .method_not_allowed_fallback(async || Error::WrongMethod)
        .layer(from_fn_with_state(app.clone(), http::refuse_other_sites))
        .layer(map_request_with_state(app.clone(), http::see_through_proxies))
        .layer(from_fn_with_state(app.clone(), operations::measure))
        .layer(delivery::web_games())
        .layer(default_header(header::CACHE_CONTROL, "no-store"))
        .with_state(app.clone());
    let worth_compressing = DefaultPredicate::new().and(NotForContentType::const_new(http::ZIP));
    Router::new()
        .nest("/api/v1", api)
        .merge(operations::probes(app.clone()))
        .merge(page.layer(default_header(header::CONTENT_SECURITY_POLICY, PAGE_POLICY)))
        .layer(default_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(default_header(header::X_FRAME_OPTIONS, "DENY"))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(4)).compress_when(worth_compressing))
        .layer(from_fn_with_state(app, delivery::answer_repeats))
}

fn default_header(name: header::HeaderName, value: &'static str) -> SetResponseHeaderLayer<HeaderValue> {
    SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value))
}

/// Adds what holds for all routes alike: how to log in, the path's parameters, and the form of an error.
fn complete(document: &mut utoipa::openapi::OpenApi) {
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    let cookie = ApiKey::Cookie(ApiKeyValue::new(accounts::SESSION_COOKIE));
    components.add_security_scheme("session", SecurityScheme::ApiKey(cookie));

    let problem = ResponseBuilder::new()
        .description("What went wrong")
        .content("application/problem+json", Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for (path, item) in &mut document.paths.paths {
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters = names.map(|name| {
            let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path);
            parameter.required(Required::True).schema(Some(String::schema())).build().into()
        });
        item.parameters = Some(parameters.collect());
        let operations = [&mut item.get, &mut item.put, &mut item.post, &mut item.patch, &mut item.delete];
        for operation in operations.into_iter().flatten() {
            operation.tags = path.split('/').nth(1).map(|subject| vec![subject.to_owned()]);
            operation.responses.responses.insert("default".to_owned(), problem.clone().into());
        }
    }
}
