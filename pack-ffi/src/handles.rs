//! The objects that callers hold by number. A number is no pointer, so a stale one is just an error.

use std::any::Any;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use crate::error::{Error, PackError, Result};

/// Each is a `Mutex`, so that calls on different objects don't wait for one another.
type Object = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
struct Table {
    objects: HashMap<i32, Object>,
    /// A number comes round again only after 2³¹ others.
    last: i32,
}

fn table() -> MutexGuard<'static, Table> {
    static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unknown(handle: i32) -> Error {
    Error::new(
        PackError::Handle,
        format!("{handle} is no live handle of the kind that the call takes"),
    )
}

pub fn insert<T: Send + 'static>(object: T) -> i32 {
    add(Arc::new(Mutex::new(object)))
}

#[inline(never)]
fn add(object: Object) -> i32 {
    let table = &mut *table();
    loop {
        table.last = table.last % i32::MAX + 1;
        if !table.objects.contains_key(&table.last) {
            table.objects.insert(table.last, object);
            return table.last;
        }
    }
}

#[inline(never)]
fn find(handle: i32) -> Option<Object> {
    table().objects.get(&handle).cloned()
}

pub fn with<T: Send + 'static, R>(
    handle: i32,
    work: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let object = find(handle);
    let lock = object.as_ref().and_then(|object| object.downcast_ref::<Mutex<T>>());
    let locked = lock.ok_or_else(|| unknown(handle))?.lock();
    work(
        &mut *locked
            .map_err(|_| Error::new(PackError::Panic, "an earlier call on this object panicked"))?,
    )
}

pub fn remove(handle: i32) -> Result<()> {
    let object = table().objects.remove(&handle);
    object.map(drop).ok_or_else(|| unknown(handle))
}

pub fn count() -> i32 {
    table().objects.len() as i32
}
