//! Gathers every subject's routes into the router and its OpenAPI document.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::FromRef;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::{from_fn_with_state, map_request_with_state};
use axum::routing::get;
use prose_stage::run;
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa::openapi::path::{ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, OpenApi as OpenApiDocument, Ref, Required, ResponseBuilder};
use utoipa::{OpenApi, PartialSchema};
use utoipa_axum::router::OpenApiRouter;

use crate::build::Packed;
use crate::platform::error::{Error, Problem};
use crate::platform::http;
use crate::platform::http::page::Pages;
use crate::services::Services;
use crate::{
    accounts, analysis, classes, delivery, erasure, export, folders, operations, play, projects, realtime,
    review, signup, sync,
};

const PAGE_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; \
                           worker-src 'self' blob:; media-src 'self' blob:; \
                           object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

static DOCUMENT: LazyLock<Packed> = LazyLock::new(|| Packed::of(document()));

#[derive(OpenApi)]
#[openapi(
    info(title = "Prose Studio"),
    servers((url = "/api/v1")),
    security(("token" = []), ("session" = [])),
    components(schemas(Problem, realtime::Event, run::Command, run::Report))
)]
struct Document;

/// A subject's routes, and how they get their state.
struct Subject {
    document: OpenApiDocument,
    serve: Box<dyn FnOnce(&Services) -> Router>,
}

impl Subject {
    fn of<S: FromRef<Services> + Clone + Send + Sync + 'static>(routes: OpenApiRouter<S>) -> Self {
        let (router, document) = routes.split_for_parts();
        Self { document, serve: Box::new(|services| router.with_state(S::from_ref(services))) }
    }

    fn all() -> [Self; 13] {
        [
            Self::of(accounts::routes()),
            Self::of(signup::routes()),
            Self::of(projects::routes()),
            Self::of(analysis::routes()),
            Self::of(delivery::routes()),
            Self::of(classes::routes()),
            Self::of(erasure::routes()),
            Self::of(folders::routes()),
            Self::of(export::routes()),
            Self::of(review::routes()),
            Self::of(operations::routes()),
            Self::of(play::routes()),
            Self::of(sync::routes()),
        ]
    }
}

pub fn document() -> String {
    let mut document = Subject::all()
        .into_iter()
        .map(|subject| subject.document)
        .fold(Document::openapi(), OpenApiDocument::merge_from);
    complete(&mut document);
    document.to_json().expect("the OpenAPI document is plain data")
}

pub fn router(services: &Services, pages: &Pages) -> Router {
    let (hub, site) = (&services.projects.hub, &services.accounts.site);
    let api = Subject::all()
        .into_iter()
        .map(|subject| (subject.serve)(services))
        .fold(Router::new(), Router::merge);
    let api = api
        .route("/openapi.json", get(async |request: HeaderMap| DOCUMENT.respond(&request, http::JSON, false)))
        .fallback(async || Error::NotFound("such address in the API".to_owned()))
        .method_not_allowed_fallback(async || Error::WrongMethod)
        // As one layer, since the router copies each layer, with all that is inside it, for every request.
        .layer((
            default_header(header::CACHE_CONTROL, "no-store"),
            delivery::web_games(),
            from_fn_with_state(hub.clone(), operations::measure),
            map_request_with_state(site.clone(), http::see_through_proxies),
            map_request_with_state(site.clone(), http::refuse_other_sites),
            from_fn_with_state(hub.budget.clone(), http::as_job),
        ));
    Router::new()
        .nest("/api/v1", api)
        .merge(operations::probes(hub.clone()))
        .merge(pages.studio().layer(default_header(header::CONTENT_SECURITY_POLICY, PAGE_POLICY)))
        .layer((
            http::compress_light_text(),
            default_header(header::X_FRAME_OPTIONS, "DENY"),
            default_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ))
        // After the layers above, since any site may show a play link in a frame.
        .merge(pages.play_links().layer(default_header(HeaderName::from_static("x-robots-tag"), "noindex")))
}

fn default_header(name: HeaderName, value: &'static str) -> SetResponseHeaderLayer<HeaderValue> {
    SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value))
}

/// Adds what holds for all routes alike: how to log in, the path's parameters, and the form of an error.
fn complete(document: &mut OpenApiDocument) {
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
