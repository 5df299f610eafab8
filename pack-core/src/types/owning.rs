//! Decoding into `Box`, `Rc`, `Arc` and `Cow`.

use alloc::borrow::{Cow, ToOwned};
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::ops::Deref;

use super::pointer::Pointee;
use crate::codec::{Blend, MAX_AXES};
use crate::coder::{Attributes, Auto, Decoder, Flow, Source};
use crate::tables::RowReader;
use crate::types::sequence;
use crate::{Cause, Decode, Encode};

/// What a pointer may point to, with the form in which it can be changed.
pub trait Thaw: Encode {
    type Owned: Decode;

    fn thaw<A: Attributes>(value: &Self, depth: u32) -> Result<Self::Owned, Cause>;

    fn thaw_boxed<A: Attributes>(value: &Self, depth: u32) -> Result<Box<Self::Owned>, Cause> {
        Self::thaw::<A>(value, depth).map(Box::new)
    }

    /// It is boxed, since it may be large.
    fn between<A: Attributes>(a: &Self, _: &Self, _: &Blend) -> Result<Box<Self::Owned>, Cause> {
        Self::thaw_boxed::<A>(a, u32::MAX)
    }

    fn floats<A: Attributes>(_: &Self) -> [f64; MAX_AXES] {
        [0.0; MAX_AXES]
    }
}

impl<T: Decode> Thaw for T {
    type Owned = T;

    fn thaw<A: Attributes>(value: &T, depth: u32) -> Result<T, Cause> {
        Auto::<A>::duplicate(value, depth)
    }

    fn thaw_boxed<A: Attributes>(value: &T, depth: u32) -> Result<Box<T>, Cause> {
        Auto::<A>::duplicate_boxed(value, depth)
    }

    fn between<A: Attributes>(a: &T, b: &T, blend: &Blend) -> Result<Box<T>, Cause> {
        Auto::<A>::interpolate_boxed(a, b, blend)
    }

    fn floats<A: Attributes>(value: &T) -> [f64; MAX_AXES] {
        Auto::<A>::floats(value)
    }
}

impl<T: Decode> Thaw for [T] {
    type Owned = Vec<T>;

    fn thaw<A: Attributes>(value: &[T], depth: u32) -> Result<Vec<T>, Cause> {
        sequence::copy::<_, _, A>(value, depth)
    }

    fn between<A: Attributes>(a: &[T], b: &[T], blend: &Blend) -> Result<Box<Vec<T>>, Cause> {
        sequence::interpolate::<_, _, A>(a, b, blend).map(Box::new)
    }
}

impl Thaw for str {
    type Owned = String;

    fn thaw<A: Attributes>(value: &str, _: u32) -> Result<String, Cause> {
        Ok(value.into())
    }
}

type Owned<P> = <<P as Deref>::Target as Thaw>::Owned;

pub trait Pointer: Deref<Target: Thaw> + Sized {
    /// The bytes that it allocates besides those of a string or slice.
    const ALLOCATES: usize;

    fn wrap(owned: Owned<Self>) -> Self;

    #[allow(clippy::boxed_local, reason = "pointers that take the box as it is override this")]
    fn wrap_boxed(owned: Box<Owned<Self>>) -> Self {
        Self::wrap(*owned)
    }

    /// Runs `edit` on the value itself if no one else can see it, or else gives `edit` back.
    fn try_edit<R, F: FnOnce(&mut Owned<Self>) -> R>(&mut self, edit: F) -> Result<R, F> {
        Err(edit)
    }
}

/// Whether the value should stay off the stack. The code for other values is in functions of its
/// own, since a debug build gives stack to the branch not taken too.
const fn is_large<P: Pointer>() -> bool {
    size_of::<Owned<P>>() > 4096
}

#[inline]
fn decode_small<P: Pointer, A: Attributes, S: Source>(source: &mut S) -> Flow<P> {
    Auto::<A>::decode(source).map(P::wrap)
}

#[inline]
fn decode_small_row<P: Pointer, A: Attributes, S: Source>(
    row: &mut RowReader<'_>,
    source: &mut S,
) -> Flow<P> {
    Auto::<A>::decode_row(row, source).map(P::wrap)
}

/// A copy, which lacks the skipped fields, after `edit` has run on it.
fn edited_copy<P: Pointer, A: Attributes, R>(
    pointer: &P,
    depth: u32,
    edit: impl FnOnce(&mut Owned<P>) -> R,
) -> Result<(P, R), Cause> {
    if const { !is_large::<P>() } {
        return edited_small_copy::<P, A, R>(pointer, depth, edit);
    }
    let mut copy = Thaw::thaw_boxed::<A>(&**pointer, depth)?;
    let result = edit(&mut copy);
    Ok((P::wrap_boxed(copy), result))
}

fn edited_small_copy<P: Pointer, A: Attributes, R>(
    pointer: &P,
    depth: u32,
    edit: impl FnOnce(&mut Owned<P>) -> R,
) -> Result<(P, R), Cause> {
    let mut copy = Thaw::thaw::<A>(&**pointer, depth)?;
    let result = edit(&mut copy);
    Ok((P::wrap(copy), result))
}

/// Changes the value in place, or else a copy that takes its place and lacks its skipped fields.
fn edit<P: Pointer, A: Attributes, R>(
    pointer: &mut P,
    depth: u32,
    edit: impl FnOnce(&mut Owned<P>) -> R,
) -> Result<R, Cause> {
    pointer.try_edit(edit).or_else(|edit| {
        let (copy, result) = edited_copy::<P, A, R>(pointer, depth, edit)?;
        *pointer = copy;
        Ok(result)
    })
}

impl<P: Pointer, A: Attributes> Decoder<P> for Pointee<A> {
    #[inline]
    fn decode<S: Source>(source: &mut S) -> Flow<P> {
        source.admit(1, P::ALLOCATES, 0)?;
        if const { is_large::<P>() } {
            Auto::<A>::decode_boxed(source).map(P::wrap_boxed)
        } else {
            decode_small::<P, A, S>(source)
        }
    }

    fn decode_into<S: Source>(target: &mut P, source: &mut S) -> Flow {
        if let Ok(flow) = target.try_edit(|owned| Auto::<A>::decode_into(owned, source)) {
            return flow;
        }
        *target = Self::decode(source)?;
        Ok(())
    }

    fn apply_change<S: Source>(target: &mut P, source: &mut S) -> Flow {
        let depth = *source.depth();
        let edited = edit::<P, A, _>(target, depth, |owned| Auto::<A>::apply_change(owned, source));
        source.check(edited)?
    }

    fn snap_and_apply<S: Source>(target: &mut P, source: &mut S) -> Flow {
        let depth = *source.depth();
        let edited =
            edit::<P, A, _>(target, depth, |owned| Auto::<A>::snap_and_apply(owned, source));
        source.check(edited)?
    }

    fn snap(value: &mut P, depth: u32) {
        // What can't be copied can't be encoded either, and is left alone.
        let _ = edit::<P, A, _>(value, depth, |owned| Auto::<A>::snap(owned, depth));
    }

    fn duplicate(value: &P, depth: u32) -> Result<P, Cause> {
        edited_copy::<P, A, _>(value, depth, |_| ()).map(|(copy, ())| copy)
    }

    fn interpolate(a: &P, b: &P, blend: &Blend) -> Result<P, Cause> {
        Thaw::between::<A>(&**a, &**b, blend).map(P::wrap_boxed)
    }

    fn floats(value: &P) -> [f64; MAX_AXES] {
        Thaw::floats::<A>(&**value)
    }

    #[inline]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<P> {
        source.admit(1, P::ALLOCATES, 0)?;
        if const { is_large::<P>() } {
            Auto::<A>::decode_row_boxed(row, source).map(P::wrap_boxed)
        } else {
            decode_small_row::<P, A, S>(row, source)
        }
    }
}

macro_rules! pointers {
    ($($(#[$cfg:meta])* $pointer:ident, $counts:literal, $get_mut:expr;)*) => {$(
        $(#[$cfg])*
        const _: () = {
            impl<T: Encode + ?Sized> Encode for $pointer<T> {
                type Encoder<A: Attributes> = Pointee<A>;
            }

            impl<T: Decode> Decode for $pointer<T> {
                type Decoder<A: Attributes> = Pointee<A>;
            }

            impl<T: Decode> Decode for $pointer<[T]> {
                type Decoder<A: Attributes> = Pointee<A>;
            }

            impl Decode for $pointer<str> {
                type Decoder<A: Attributes> = Pointee<A>;
            }

            impl<T: Decode> Pointer for $pointer<T> {
                const ALLOCATES: usize = size_of::<T>() + $counts * size_of::<usize>();

                fn wrap(owned: T) -> Self {
                    Self::new(owned)
                }

                fn wrap_boxed(owned: Box<T>) -> Self {
                    owned.into()
                }

                fn try_edit<R, F: FnOnce(&mut T) -> R>(&mut self, edit: F) -> Result<R, F> {
                    match $get_mut(self) {
                        Some(value) => Ok(edit(value)),
                        None => Err(edit),
                    }
                }
            }

            impl Pointer for $pointer<str> {
                const ALLOCATES: usize = $counts * size_of::<usize>();

                fn wrap(owned: String) -> Self {
                    owned.into()
                }
            }
        };
    )*};
}

pointers! {
    Box, 0, Some;
    Rc, 2, Rc::get_mut;
    #[cfg(target_has_atomic = "ptr")] Arc, 2, Arc::get_mut;
}

impl<T: Decode> Pointer for Box<[T]> {
    const ALLOCATES: usize = 0;

    fn wrap(owned: Vec<T>) -> Self {
        owned.into()
    }

    fn try_edit<R, F: FnOnce(&mut Vec<T>) -> R>(&mut self, edit: F) -> Result<R, F> {
        let mut elements = core::mem::take(self).into_vec();
        let result = edit(&mut elements);
        *self = elements.into();
        Ok(result)
    }
}

impl<T: Decode> Pointer for Rc<[T]> {
    const ALLOCATES: usize = 2 * size_of::<usize>();

    fn wrap(owned: Vec<T>) -> Self {
        owned.into()
    }
}

#[cfg(target_has_atomic = "ptr")]
impl<T: Decode> Pointer for Arc<[T]> {
    const ALLOCATES: usize = 2 * size_of::<usize>();

    fn wrap(owned: Vec<T>) -> Self {
        owned.into()
    }
}

impl<T: Encode + ToOwned + ?Sized> Encode for Cow<'_, T> {
    type Encoder<A: Attributes> = Pointee<A>;
}

impl<T: Thaw + ToOwned<Owned = <T as Thaw>::Owned> + ?Sized> Decode for Cow<'_, T> {
    type Decoder<A: Attributes> = Pointee<A>;
}

impl<T: Thaw + ToOwned<Owned = <T as Thaw>::Owned> + ?Sized> Pointer for Cow<'_, T> {
    const ALLOCATES: usize = 0;

    fn wrap(owned: Owned<Self>) -> Self {
        Self::Owned(owned)
    }

    fn try_edit<R, F: FnOnce(&mut Owned<Self>) -> R>(&mut self, edit: F) -> Result<R, F> {
        Ok(edit(self.to_mut()))
    }
}
