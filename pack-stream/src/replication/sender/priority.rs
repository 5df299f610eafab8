//! What ranks an entity.

/// A number that [`Sender::write_with`](super::Sender::write_with) takes as a priority: any integer
/// or float.
pub trait Priority {
    /// The nearest `f64`.
    fn to_priority(self) -> f64;
}

macro_rules! priorities {
    ($($number:ty)*) => {$(
        impl Priority for $number {
            #[inline]
            fn to_priority(self) -> f64 {
                self as f64
            }
        }
    )*};
}

priorities!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);
