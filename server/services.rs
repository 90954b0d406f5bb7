//! Makes the state of each subject. Only this file and the router know them all.

use std::sync::Arc;

use axum::extract::FromRef;

use crate::accounts::{Accounts, Gate};
use crate::analysis::Analysis;
use crate::build::Builds;
use crate::classes::School;
use crate::delivery::Delivery;
use crate::export::Exports;
use crate::operations::Operations;
use crate::operations::backup::Schedule;
use crate::platform::http::Site;
use crate::platform::http::page::Pages;
use crate::play::Games;
use crate::projects::Projects;
use crate::realtime::Hub;
use crate::signup::{Provider, Signup};
use crate::sync::Rooms;
use crate::versions::Versions;

#[derive(FromRef)]
pub struct Services {
    pub accounts: Accounts,
    pub rooms: Rooms,
    pub projects: Projects,
    pub school: School,
    analysis: Analysis,
    delivery: Delivery,
    exports: Exports,
    games: Games,
    signup: Signup,
    operations: Operations,
}

impl Services {
    pub fn new(
        hub: Hub,
        site: Site,
        pages: Pages,
        provider: Option<Provider>,
        backups: Option<Schedule>,
    ) -> Self {
        let accounts = Accounts { hub: hub.clone(), site: Arc::new(site), throttle: Arc::default() };
        let (rooms, gate) = (Rooms::new(hub.clone()), Gate::new(hub.clone()));
        let versions = Versions::new(rooms.clone());
        let builds = Builds::new(versions.clone());
        let games = Games::new(builds.clone());
        let delivery = Delivery::new(builds.clone(), gate.clone());
        let provider_name = provider.as_ref().map(|provider| provider.name.clone());
        Self {
            analysis: Analysis::new(builds.clone()),
            exports: Exports::new(builds.clone(), delivery.clone(), pages),
            delivery,
            school: School::new(accounts.clone(), builds.clone(), games.clone()),
            operations: Operations {
                hub: hub.clone(),
                accounts: accounts.clone(),
                rooms: rooms.clone(),
                provider_name,
                backups,
            },
            signup: Signup {
                hub: hub.clone(),
                accounts: accounts.clone(),
                versions: versions.clone(),
                provider: provider.map(Arc::new),
            },
            projects: Projects { hub, versions, builds, gate },
            accounts,
            rooms,
            games,
        }
    }
}
