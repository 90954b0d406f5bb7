use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::task::yield_now;

use super::*;
use crate::platform::error::Error;

fn person(name: &str) -> Party {
    Party::Address([127, 0, 0, name.as_bytes()[0]].into())
}

#[tokio::test]
async fn people_take_turns_and_modest_work_passes_big_work() {
    let (budget, order) = (Budget::default(), Mutex::new(String::new()));
    let job = |(name, bytes)| {
        let order = &order;
        budget.run(person(name), async move {
            need(bytes).await.unwrap();
            order.lock().push_str(name);
            yield_now().await;
        })
    };
    let huge = 10 * DEFAULT_MEMORY;
    join_all([("a", huge), ("a", huge), ("a", huge), ("b", huge), ("b", huge), ("c", 5 * MIB)].map(job))
        .await;
    assert_eq!(*order.lock(), "acbaba");
    assert_eq!((budget.in_use(), budget.waiting()), (0, 0));
}

#[tokio::test]
async fn work_under_a_lock_lets_go_of_it_while_it_waits() {
    let (budget, lock) = (Budget::default(), tokio::sync::Mutex::new(()));
    let turn_first = budget.run(person("a"), async {
        need(DEFAULT_MEMORY).await?;
        yield_now().await;
        yield_now().await;
        Ok::<_, Error>(lock.try_lock().is_ok())
    });
    let lock_first = budget.run(
        person("b"),
        restarting(|| async {
            let _held = lock.lock().await;
            need(DEFAULT_MEMORY).await
        }),
    );
    assert!(matches!(tokio::join!(biased; turn_first, lock_first), (Ok(true), Ok(()))));
}

#[test]
fn the_greedy_always_leave_room_for_someone_who_wants_little() {
    let pool = Pool::new(900);
    let take_all = |name| {
        let mut hold = pool.hold(person(name));
        while hold.resize(hold.bytes() + 1).is_ok() {}
        hold
    };
    let holds = ["a", "b", "c"].map(take_all);
    assert_eq!(holds.each_ref().map(Hold::bytes), [600, 200, 66]);
    assert!(matches!(pool.hold(person("a")).resize(1), Err(Error::OverShare)));
    assert!(matches!(pool.hold(person("d")).resize(100), Err(Error::Busy)));
    assert!(matches!(pool.hold(person("d")).resize(601), Err(Error::NeedsMoreMemory)));
    assert!(pool.hold(person("d")).resize(20).is_ok());
    drop(holds);
    assert_eq!(pool.in_use(), 0);
}
