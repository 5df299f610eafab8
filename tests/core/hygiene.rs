//! The derive's output depends on nothing in the user's scope.

#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
#[no_implicit_prelude]
mod hostile_scope {
    use ::pack_core as renamed;

    struct Result;
    struct Option;
    struct Default;
    struct Ok;
    struct Err;
    struct Some;
    struct None;
    struct usize;
    struct f64;
    struct i128;
    mod core {}
    mod pack_core {}
    const value: u8 = 0;
    macro_rules! unreachable {
        () => {};
    }

    #[derive(renamed::Pack)]
    #[pack(crate = renamed, max_bits = 64, tag_bits = 2)]
    pub enum Shadowed<T> {
        Ok(#[pack(range = 0..4, default = 1)] u8, #[pack(skip)] u8),
        Err {
            #[quant(bits = 3, min = -(1 << 2), max = 3)]
            #[delta(bits = 2)]
            r#type: f32,
        },
        Encoder(T),
    }
}

#[allow(dead_code)]
#[forbid(unsafe_code)]
#[deny(warnings, clippy::pedantic, unused_qualifications, missing_debug_implementations)]
mod strict_scope {
    #[derive(pack_core::Pack, Debug)]
    struct Private(#[pack(bits = 3)] u8);

    #[derive(pack_core::Pack, Debug)]
    pub struct Public(Private);

    /// Inherent items with the names that the traits use.
    impl Public {
        const SCHEMA: u8 = 0;
        fn visit() {}
        fn build() {}
    }
}

#[test]
fn shadowed_names_change_nothing() {
    let value = hostile_scope::Shadowed::<bool>::Err { r#type: 3.0 };
    assert_eq!(pack_core::encode(&value).unwrap(), [0b11101]);
    assert_eq!(pack_core::max_bytes::<strict_scope::Public>(), 1);
}

#[test]
fn a_packed_struct_derives() {
    #[derive(pack_core::Pack, Clone, Copy, Debug, PartialEq)]
    #[repr(C, packed)]
    struct Packed(u8, #[quant(axis)] f32);
    crate::support::check_arbitrary::<Packed>();
}
