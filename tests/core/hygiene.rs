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

#[test]
fn a_macros_expressions_keep_their_grouping() {
    use pack_core::{Pack, fingerprint};

    macro_rules! declare {
        ($n:expr, $cast:expr, $range:expr, $type:ty, $key:meta) => {
            #[derive(Pack, Debug, PartialEq)]
            #[pack(tag_bits = $n * 2)]
            enum Declared {
                #[pack(tag = $n * 2)]
                Only(
                    #[pack(bits = $n * 2)] u16,
                    #[pack(range = -$n..=20 - $n)] i8,
                    #[pack(max_len = 2 * $n)] String,
                    #[quant(bits = [$n * 2, $cast.pow(2)], min = -$n, max = $n * 2)] [f32; 2],
                    #[delta(scale = 1 / $n, bits = 2 * $n)] f32,
                    #[pack(range = $range)] [u8; $n * 2],
                    #[pack(bits = <$type>::BITS - $n, $key)] $type,
                    #[pack(skip, default = $n * 2)] u8,
                ),
            }
        };
    }
    declare!(3 + 1, 3_u8 as u32, 1..=2, u16, default = 1);

    #[derive(Pack)]
    #[pack(tag_bits = 8)]
    enum SpeltOut {
        #[pack(tag = 8)]
        Only(
            #[pack(bits = 8)] u16,
            #[pack(range = -4..=16)] i8,
            #[pack(max_len = 8)] String,
            #[quant(bits = [8, 9], min = -4, max = 8)] [f32; 2],
            #[delta(scale = 0.25, bits = 8)] f32,
            #[pack(range = 1..=2)] [u8; 8],
            #[pack(bits = 12)] u16,
        ),
    }

    assert_eq!(fingerprint::<Declared>(), fingerprint::<SpeltOut>());
    let sent = SpeltOut::Only(0, 0, String::new(), [0.0; 2], 0.0, [1; 8], 0);
    let Declared::Only(.., skipped) =
        pack_core::decode(&pack_core::encode(&sent).unwrap()).unwrap();
    assert_eq!(skipped, 8);
}

#[test]
fn what_the_user_allows_holds_for_the_output_too() {
    #[deny(deprecated)]
    mod strict {
        #[deprecated]
        #[derive(pack_core::Pack)]
        pub struct Old(pub bool);

        #[derive(pack_core::Pack)]
        pub struct Holder(#[allow(deprecated)] pub Old);
    }
    assert_eq!(<strict::Holder as pack_core::Pack>::MAX_BITS, Some(1));
}
